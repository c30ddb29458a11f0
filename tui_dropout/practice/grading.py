"""Whether an answer is right, short of digits, another course's, a known mistake, or just wrong."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from tui_dropout.core.arrays import Numbers
from tui_dropout.core.expressions import Symbol
from tui_dropout.practice.conventions import (
    Convention,
    from_the_start,
    other_conventions,
    other_mask,
    plainer_problems,
)
from tui_dropout.practice.mistakes import IN_PROGRAMS_ONLY, Mistake, suspects
from tui_dropout.practice.problem import DRAWS, NO_ANSWERS, Answers, Problem, Question
from tui_dropout.practice.rounding import Fit, Target, Typed, same

MOST_OFF = 8
_BEYOND_CHANCE = 24  # elements of a mask that a wrong generator would hardly hit by luck
_TEXTBOOK_SIZED = 10_000  # numbers in an update
_NO_RIVAL = 1e-6  # relative: a mistake that changes less is lost in float32's own noise

Kind = Literal["right", "wrong", "more-digits", "other-convention"]


class Verdict(NamedTuple):
    kind: Kind
    fit: Fit = Fit.EXACT
    mistakes: Sequence[Mistake] = ()
    off: Sequence[int] = ()  # the first few elements that are not right
    correct_with: Sequence[str] = ()  # each makes it right: a command, or several lines
    is_padded: bool = False  # it would be a rounding of the truth, but for zeros at its end

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(mistake.name for mistake in self.mistakes))


def target_of(problem: Problem, question: Question, answers: Answers = NO_ANSWERS) -> Target:
    symbol, offset = question
    values = [problem.solve(question)]
    if symbol not in problem.model.steps:
        return Target(values)
    if answers:
        truth, carried = values[0], problem.solve(question, problem.reworked(offset, answers))
        # An s of 0.00002 may be given as 0.0000, but what follows from 0 is not the answer.
        is_lost = ~(np.abs(carried - truth) <= np.maximum(np.abs(truth) / 4, 0.01))
        values.append(np.where(is_lost, truth, carried))
    return Target(values, problem.update(offset), symbol, answers, offset)


class _Inquiry(NamedTuple):
    problem: Problem
    question: Question
    typed: Typed
    answers: Answers
    truth: Target

    def _targets(self, mistake: Mistake) -> Iterator[Target]:
        problem, question = self.problem, self.question
        symbol, offset = question
        if symbol not in problem.model.steps:
            yield Target([mistake.solve(problem, question)])
            return
        before = self.answers and {  # the learner's own answers that come before the mistake
            earlier: values
            for earlier, values in self.answers.items()
            if earlier.update < offset
            or mistake.touched(problem).isdisjoint(problem.needs(earlier.symbol))
        }
        is_unseen = offset and not any(earlier.update < offset for earlier in self.answers)
        for throughout in (True, False) if is_unseen else (False,):
            update = mistake.update(problem, offset, {}, throughout)
            values = [problem.solve(question, update)]
            if before and not np.array_equal(self.truth.values[0], self.truth.values[-1]):
                values.append(problem.solve(question, mistake.update(problem, offset, before)))
            yield Target(values, update, symbol, before, offset)

    def _fit(self, target: Target) -> Fit:
        """Of what differs from the truth."""
        if not any(map(self.typed.could_be, target.values)):
            return Fit.NONE
        if np.allclose(target.values[0], self.truth.values[0], _NO_RIVAL, 1e-9):
            is_whole = target.values[0].dtype.kind != "f"
            if not is_whole or same(target.values[0], self.truth.values[0]).all():
                return Fit.NONE
        return Fit(self.typed.fit(target).min())

    def mistakes(self, candidates: Iterable[Mistake], least: Fit) -> list[Mistake]:
        """Those that fit at least so well, the best first."""
        fits = {
            mistake: max(map(self._fit, self._targets(mistake)))
            for mistake in dict.fromkeys(candidates)
            if mistake.applies(self.problem, self.question)
        }
        return sorted((m for m in fits if fits[m] >= least), key=lambda mistake: -fits[mistake])

    def unlikely(self, steps: Sequence[Symbol]) -> Iterator[Mistake]:
        """Slips made afresh in answered steps, the nearest first; then those of programs."""
        problem, question = self.problem, self.question
        settled = [step for step in problem.needs(question.symbol) if step not in steps]
        places = {step: place for place, step in enumerate(settled)}
        yield from sorted(
            suspects(problem, settled),
            key=lambda mistake: -max(places.get(step, 0) for step in mistake.touched(problem)),
        )
        if question.symbol == DRAWS or len(problem.draws_for(question)) >= _BEYOND_CHANCE:
            yield from suspects(problem, steps, IN_PROGRAMS_ONLY)

    def _fitting(self, others: Iterable[Convention], least: Fit) -> list[str]:
        fits = ((lines, self._fit(target_of(other, self.question))) for lines, other in others)
        return [lines for lines, fit in fits if fit >= least]

    def conventions(self, least: Fit, is_stated: bool, has_mistake: bool) -> list[str]:
        """The nearest kind that fits."""
        problem, question = self.problem, self.question
        # Each is made afresh and let go, since it holds on to its arrays.
        others = partial(other_conventions, problem, question)
        if (found := self._fitting(others(), least)) or is_stated:
            return found
        is_plain = not has_mistake and problem.model.size <= _TEXTBOOK_SIZED
        plainer = list(plainer_problems(problem, question)) if is_plain else []
        return (
            self._fitting(other_mask(problem, question, self.typed.values), least)
            or self._fitting(from_the_start(problem, others()), least)
            + self._fitting(plainer, least)[:1]
            or self._fitting(from_the_start(problem, plainer), least)[:1]
        )


@np.errstate(all="ignore")
def grade(
    problem: Problem,
    question: Question,
    typed: Typed,
    steps: Sequence[Symbol] | None = None,
    answers: Answers = NO_ANSWERS,
    is_stated: bool = True,
) -> Verdict:
    """A drill gives the `answers` accepted so far, and the `steps` that this one adds to them.

    Unless the problem `is_stated`, the learner may have had another mask, or no dropout at all.
    """
    steps = problem.needs(question.symbol) if steps is None else steps
    truth = target_of(problem, question, answers)
    fits: Numbers = typed.fit(truth)
    fit = Fit(fits.min(initial=Fit.EXACT))
    if fit == Fit.EXACT:
        return Verdict("right")
    if fit == Fit.BLURRED:
        return Verdict("more-digits", fit)
    inquiry = _Inquiry(problem, question, typed, answers, truth)
    if fit >= Fit.CARRIED:
        as_well = Fit.ROUNDED if typed.is_print_out else fit
        is_ambiguous = inquiry.mistakes(suspects(problem, steps), as_well)
        return Verdict("more-digits" if is_ambiguous else "right", fit)
    least = {Fit.SHORT: Fit.EXACT, Fit.EARLY: Fit.ROUNDED}.get(fit, Fit.CARRIED)
    mistakes = inquiry.mistakes(suspects(problem, steps), least)
    if not mistakes and not fit:
        mistakes = inquiry.mistakes(inquiry.unlikely(steps), least)
    commands = inquiry.conventions(least, is_stated, bool(mistakes))
    # Adam's first step is η whatever the gradient, so round numbers are weak evidence of it.
    is_padded = fit < Fit.SHORT and typed.is_padding_of(truth.values[0])
    if fit and not (mistakes or commands or is_padded):
        return Verdict("more-digits", fit)
    off = np.flatnonzero(fits < Fit.CARRIED if fit else fits == Fit.NONE)[:MOST_OFF].tolist()
    kind: Kind = "other-convention" if commands and not is_padded else "wrong"
    return Verdict(kind, fit, mistakes, off, commands, is_padded)
