"""Drills without end. A skill and a number give the same drill on every machine."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from tui_dropout.core import lcg
from tui_dropout.core.arrays import Mask, Vector, frozen, vector
from tui_dropout.core.momentum import RULES, Rule
from tui_dropout.core.neuron import Start
from tui_dropout.core.setup import Bowl, Setup
from tui_dropout.practice import grading
from tui_dropout.practice.drill import RULED_SKILLS, Drill, questions_for
from tui_dropout.practice.method import Problem, Question
from tui_dropout.practice.mistakes import Mistake

T = TypeVar("T")

# Never 0.5, where 1/p and 1/q are the same. Each q divides the inputs that go with it.
_RATES = (0.2, 0.25, 0.4, 0.6, 0.75, 0.8)
_INPUT_UNIT = {0.2: 0.4, 0.25: 1.5, 0.4: 0.6, 0.6: 1.0, 0.75: 0.5, 0.8: 0.2}
_MOST_DECIMALS = 4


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

    def draws(self, n: int) -> Vector:
        return vector(*(self.pick(range(1, 100)) / 100 for _ in range(n)))


def _draw(dice: _Dice, kind: int, rule: Rule) -> Problem:
    """A small seed keeps the quotient in the mod to one digit."""
    return Problem(Setup(seed=dice.pick(range(2000, 25000))), 1)


def _mask(dice: _Dice, kind: int, rule: Rule) -> Problem:
    n, p = dice.pick((4, 5, 6)), dice.pick((0.1, 0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8))
    draws = dice.draws(n).copy()
    if kind % 3 == 0:
        draws[dice.pick(range(n))] = p
    return Problem(Setup(p=p, draws=frozen(draws)), n)


def _inputs(dice: _Dice, n: int, p: float, most: int) -> Vector:
    return dice.numbers(n, _INPUT_UNIT.get(p, 1.0) * (5 if p in (0.2, 0.4, 0.8) else 2), most)


def _dropout(dice: _Dice, kind: int, rule: Rule) -> Problem:
    n = dice.pick((3, 4, 5))
    p = {0: 0.0, 1: 1.0}.get(kind, dice.pick(_RATES))
    x = _inputs(dice, n, p, 5)
    setup = Setup(input=x, p=p)
    drawn = kind % 2 == 0 or p == 1
    setup = setup._replace(draws=dice.draws(n)) if drawn else setup._replace(mask=dice.mask(n))
    return Problem(setup, n, x)


def _backward(dice: _Dice, kind: int, rule: Rule) -> Problem:
    n, p = dice.pick((3, 4)), dice.pick(_RATES)
    upstream = dice.numbers(n, _INPUT_UNIT[p], 6)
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
        input=dice.numbers(n, _INPUT_UNIT[p] * 2, 3, signed=False),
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


def applies(mistake: Mistake, problem: Problem, question: Question) -> bool:
    """False where a problem of this kind leaves no room for the mistake, whatever its numbers."""
    setup = problem.setup
    if mistake.name == "other-rule":
        probe = Problem(setup._replace(gradient=vector(0.37), beta=0.83, lr=0.29), 1)
        probe = probe._replace(start=Start(1, vector(0.0), vector(0.61)))
        asked = Question(question.quantity)
        return not grading.same(probe.solve(asked, mistake.method), probe.solve(asked)).all()
    if mistake.name == "frozen-dropped-weight":
        return setup.uses_neuron or (setup.gradient is not None and not setup.gradient.all())
    if mistake.name == "drop-when-equal":
        return setup.draws is not None and setup.p in setup.draws
    if mistake.name == "divide-by-zero":
        return setup.p == 1
    if mistake.name == "undropped-gradient":
        return setup.uses_neuron
    if mistake.name in ("skipped-draw", "restarted-generator") and problem.n == 1:
        return bool(mistake.method.states(1, 0, 0) != lcg.states(1, 0))
    return setup.p not in (0, 1) and not (
        mistake.name == "no-scaling" and question.quantity == "eval"
    )


def _is_fair(drill: Drill) -> bool:
    """Every answer is short enough to work by hand, and no mistake could pass for it."""
    while not drill.done:
        truth = drill.solution()
        if drill.skill != "draw" and not _is_handy(truth):
            return False
        roughest = grading.Answered(
            np.array([float(f"{x:.3g}") for x in truth.tolist()]), truth.dtype.kind != "f"
        )
        for mistake in grading.suspects(drill.stages()):
            wrong = drill.problem.solve(drill.question, mistake.method)
            hidden = grading.same(wrong, truth).all() or roughest.rounds(wrong).all()
            if hidden and applies(mistake, drill.problem, drill.question):
                return False
        drill = drill.moved_on(truth, True)
    return True


def _is_handy(values: Vector) -> bool:
    values = values * 1.0
    return bool(grading.same(values.round(_MOST_DECIMALS), values).all() and max(abs(values)) < 100)


def generate(skill: str, number: int, course_rule: str | None = None) -> Drill:
    """Without `course_rule`, momentum drills go through every rule, and the others mostly use the
    default."""
    dice = _Dice(f"{skill} {number}")
    kind, says_q = dice.pick(range(12)), dice.pick((False, False, True))
    usual = () if skill == "momentum" else ("signed",) * 10
    rule = dice.pick((*usual, *RULES))
    course_rule = course_rule if skill in RULED_SKILLS else None
    while True:
        problem = _MAKERS[skill](dice, kind, RULES[course_rule or rule])
        evaluates = skill == "dropout" and kind in (2, 3)
        questions = (Question("eval"),) if evaluates else questions_for(skill, problem)
        drill = Drill(skill, number, problem, questions, says_q, course_rule)
        if _is_fair(drill):
            return drill
