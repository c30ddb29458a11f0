"""Drills without end. A skill and a number give the same drill on every machine."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from tui_dropout.core.arrays import Mask, Vector, frozen, vector
from tui_dropout.core.dropout import complement
from tui_dropout.core.momentum import RULES, Rule
from tui_dropout.core.neuron import Start
from tui_dropout.core.setup import Bowl, Setup
from tui_dropout.practice import grading
from tui_dropout.practice.drill import RULED_SKILLS, Drill, questions_for
from tui_dropout.practice.method import Problem, Question
from tui_dropout.practice.rounding import confusable, same

T = TypeVar("T")

# Never 0.5, where 1/p and 1/q are the same.
_RATES = (0.2, 0.25, 0.4, 0.6, 0.75, 0.8)
_MOST_DECIMALS = _MOST_DIGITS = 4
# A drill's kind is settled before its numbers, so that awkward kinds are not sifted out.
_KINDS = 12
_EDGE_RATES = {0: 0.0, 1: 1.0, 2: 1.0}
_EVALUATED_KINDS = (2, 3, 4)


class _Dice:
    """Only `random()` is promised to give the same numbers in every Python."""

    def __init__(self, name: str) -> None:
        self._random = random.Random(name).random

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._random() * len(options))]

    def numbers(self, n: int, unit: float, most: int, signed: bool = True) -> Vector:
        """Multiples of `unit`, never 0, and negative less often than not."""
        signs = (1, 1, -1) if signed else (1,)
        counts = (self.pick(range(1, most + 1)) * self.pick(signs) for _ in range(n))
        return vector(*(round(count * unit, 6) for count in counts))

    def mask(self, n: int) -> Mask:
        """Some kept and some dropped."""
        bits = self.pick(range(1, 2**n - 1))
        return frozen(np.array([bits >> j & 1 for j in range(n)], np.bool_))

    def draws(self, n: int, p: float, meets_p: bool) -> Vector:
        """Some kept and some dropped, where p allows it."""
        while True:
            draws = [self.pick(range(1, 100)) / 100 for _ in range(n)]
            if meets_p:
                draws[self.pick(range(n))] = p
            if p in (0, 1) or min(draws) < p <= max(draws):
                return vector(*draws)


def _draw(dice: _Dice, kind: int, rule: Rule) -> Problem:
    """A small seed keeps the quotient in the mod to one digit."""
    return Problem(Setup(seed=dice.pick(range(2000, 25000))), 1)


def _mask(dice: _Dice, kind: int, rule: Rule) -> Problem:
    n, p = dice.pick((4, 5, 6)), dice.pick((0.1, 0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8))
    return Problem(Setup(p=p, draws=dice.draws(n, p, kind % 3 == 0)), n)


def _whole_inputs(dice: _Dice, n: int, p: float) -> Vector:
    """Whole numbers that are still whole when divided by q."""
    return dice.numbers(n, {0.2: 4, 0.25: 3, 0.4: 3, 0.6: 2}.get(p, 1), 6)


def _dropout(dice: _Dice, kind: int, rule: Rule) -> Problem:
    n, p = dice.pick((3, 4, 5)), _EDGE_RATES.get(kind, dice.pick(_RATES))
    x = _whole_inputs(dice, n, p)
    if kind % 2 == 0 or kind in _EDGE_RATES:
        return Problem(Setup(input=x, p=p, draws=dice.draws(n, p, kind == 6)), n, x)
    return Problem(Setup(input=x, p=p, mask=dice.mask(n)), n, x)


def _backward(dice: _Dice, kind: int, rule: Rule) -> Problem:
    n, p = dice.pick((3, 4)), dice.pick(_RATES)
    upstream = _whole_inputs(dice, n, p)
    return Problem(Setup(input=upstream, p=p, mask=dice.mask(n)), n, upstream)


def _motion(dice: _Dice, n: int, rule: Rule) -> Setup:
    sums_gradients = rule.name in ("pytorch", "ema")
    return Setup(
        weights=dice.numbers(n, 0.1, 9),
        velocity=dice.numbers(n, 0.5 if sums_gradients else 0.1, 4),
        beta=dice.pick((0.9, 0.9, 0.8, 0.6, 0.5)),
        lr=dice.pick((0.1, 0.1, 0.2, 0.5)),
        rule=rule,
    )


def _started(setup: Setup) -> Problem:
    return Problem(setup, setup.size, start=Start.typed(setup))


def _neuron(dice: _Dice, kind: int, rule: Rule) -> Problem:
    n, p = 2 + kind % 2, dice.pick(_RATES)
    setup = _motion(dice, n, rule)._replace(
        input=dice.numbers(n, complement(p), 5, signed=False),  # so activations are 1 to 5
        p=p,
        mask=dice.mask(n),
        bias=float(dice.numbers(1, 0.1, 5)[0]),
        target=float(dice.pick((0, 1, 1, 2, -1))),
    )
    return _started(setup)


def _momentum(dice: _Dice, kind: int, rule: Rule) -> Problem:
    n = dice.pick((2, 2, 3))
    gradient = dice.numbers(n, 0.5, 6).copy()
    if kind % 3 == 0:
        gradient[dice.pick(range(n))] = 0
    return _started(_motion(dice, n, rule)._replace(gradient=frozen(gradient)))


def _two_updates(dice: _Dice, kind: int, rule: Rule) -> Problem:
    n = 1 + kind % 2
    bowl = Bowl(vector(dice.pick((0.5, 1, 1, 2))), vector(dice.pick((0, 0, 1, 2, -1))))
    return _started(_motion(dice, n, rule)._replace(weights=dice.numbers(n, 1, 5), loss=bowl))


_MAKERS: dict[str, Callable[[_Dice, int, Rule], Problem]] = {
    "draw": _draw,
    "mask": _mask,
    "dropout": _dropout,
    "backward": _backward,
    "gradient": _neuron,
    "momentum": _momentum,
    "mixed": _neuron,
    "two-updates": _two_updates,
}


def _is_handy(values: Vector) -> bool:
    short = [round(float(f"{x:.{_MOST_DIGITS}g}"), _MOST_DECIMALS) for x in values.tolist()]
    return bool(same(vector(*short), values).all()) and max(map(abs, short)) < 100


def _is_fair(drill: Drill) -> bool:
    """Every answer is short enough to work by hand, and no mistake could pass for it."""
    while not drill.done:
        problem, question, truth = drill.problem, drill.question, drill.solution()
        if drill.skill != "draw" and not _is_handy(truth):
            return False
        for mistake in grading.suspects(drill.stages()):
            wrong = problem.solve(question, mistake.method)
            if confusable(truth, wrong) and mistake.applies(problem, question):
                return False
        drill = drill.moved_on(truth, True)
    return True


def generate(skill: str, number: int, course_rule: str | None = None) -> Drill:
    """Without `course_rule`, momentum drills go through every rule, and the others mostly use the
    default."""
    dice = _Dice(f"{skill} {number}")
    kind, says_q = dice.pick(range(_KINDS)), dice.pick((False, False, True))
    usual = () if skill == "momentum" else ("signed",) * 10
    rule = dice.pick((*usual, *RULES))
    course_rule = course_rule if skill in RULED_SKILLS else None
    while True:
        problem = _MAKERS[skill](dice, kind, RULES[course_rule or rule])
        evaluates = skill == "dropout" and kind in _EVALUATED_KINDS
        questions = (Question("eval"),) if evaluates else questions_for(skill, problem)
        drill = Drill(skill, number, problem, questions, says_q, course_rule)
        if _is_fair(drill):
            return drill
