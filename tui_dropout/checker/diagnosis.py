"""Which mistakes of the catalogue would make a program print all that it printed."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from tui_dropout.checker.script import COMMANDS, Posed
from tui_dropout.checker.trial import Trial, agrees
from tui_dropout.core.arrays import Numbers
from tui_dropout.practice.mistakes import CATALOGUE, Mistake, suspects
from tui_dropout.practice.problem import Problem


class _Upkeep(NamedTuple):
    """How a program looks after a generator that it keeps between commands."""

    restarts_at: tuple[str, ...]  # a change in any of these settings
    takes_new_seeds: bool = True


_UPKEEPS = (
    _Upkeep(("seed",)),
    _Upkeep(("seed", "p")),
    _Upkeep(("seed", "p", "input")),
    _Upkeep(()),
    _Upkeep((), takes_new_seeds=False),
)


class _Theory(NamedTuple):
    mistake: Mistake
    answers: Callable[[Sequence[Posed]], Iterator[Numbers]]  # to each query of a script


def _catalogued(name: str) -> Mistake:
    return next(mistake for mistake in CATALOGUE if mistake.name == name)


def _worked_with(mistake: Mistake, script: Sequence[Posed]) -> Iterator[Numbers]:
    return (mistake.solve(posed.problem, posed.question) for posed in script)


def _continuing(
    sharers: Sequence[str], upkeep: _Upkeep, script: Sequence[Posed]
) -> Iterator[Numbers]:
    """The commands in `sharers` read on in one generator, and the others start afresh."""
    before, skip = script[0].query.settings, 0
    for posed in script:
        problem, now = posed.problem, posed.query.settings
        if any(getattr(now, name) != getattr(before, name) for name in upkeep.restarts_at):
            skip = 0
        before = now
        if posed.query.command in sharers:
            seed = now.seed if upkeep.takes_new_seeds else script[0].query.settings.seed
            problem = Problem(
                problem.setup._replace(seed=seed), problem.model_for, count=problem.count, skip=skip
            )
            skip += len(posed.expected)
        yield problem.solve(posed.question)


def _theories(failing: Posed) -> Iterator[_Theory]:
    steps = failing.problem.needs(failing.question.symbol)
    for mistake in suspects(failing.problem, steps, CATALOGUE):
        yield _Theory(mistake, partial(_worked_with, mistake))
    continued = _catalogued("continued-generator")
    groups = (group for n in range(len(COMMANDS)) for group in combinations(COMMANDS, n + 1))
    for sharers, upkeep in product(groups, _UPKEEPS):
        if failing.query.command in sharers:
            yield _Theory(continued, partial(_continuing, sharers, upkeep))


def _unexplained(theory: _Theory, evidence: Sequence[Trial]) -> Iterator[str]:
    """The command of each response that the theory gets wrong."""
    for trial in evidence:
        answers = theory.answers([response.posed for response in trial.responses])
        for (posed, actual), answer in zip(trial.responses, answers, strict=True):
            if not agrees(actual, answer).all():
                yield posed.query.command


def _divides_by_zero(failure: Trial) -> bool:
    if failure.fault == "crash":
        return all(query.settings.p == 1 for query in failure.script)
    posed, actual = failure.failing_response
    return failure.is_complete and posed.query.settings.p == 1 and not np.isfinite(actual).all()


def diagnose(failure: Trial, trials: Sequence[Trial]) -> list[Mistake]:
    """One mistake of each name that fits, the likeliest first.

    It must give every response to the failing command. The other commands only choose among such
    mistakes, since they may run through sound code, or through a second fault.
    """
    if _divides_by_zero(failure):
        return [_catalogued("divide-by-zero")]
    if not failure.is_complete:
        return []
    failing = failure.failing_response.posed
    evidence = [failure, *(trial for trial in trials if trial.is_complete and trial is not failure)]
    fitting = [
        (
            (
                len(list(_unexplained(theory, evidence))),
                len(theory.mistake.touched(failing.problem)),
            ),
            theory.mistake,
        )
        for theory in _theories(failing)
        if failing.query.command not in _unexplained(theory, evidence)
    ]
    least_doubt = min((doubt for doubt, _ in fitting), default=None)
    named: dict[str, Mistake] = {}
    for doubt, mistake in fitting:
        if doubt == least_doubt:
            named.setdefault(mistake.name, mistake)
    return list(named.values())
