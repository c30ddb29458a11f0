"""The skills: the numbers that each makes up, and what it asks about them.

A numbered drill is for ever. So a skill lists the rules and the mistakes that shape its drills,
and neither those lists nor the order in which it throws its dice may change.
"""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from tui_dropout.core.arrays import Mask, Vector, frozen, vector
from tui_dropout.core.exact import complement
from tui_dropout.core.losses import Bowl
from tui_dropout.core.network import Layer
from tui_dropout.core.rules import Rule
from tui_dropout.core.setup import Setup
from tui_dropout.core.update import FIRST
from tui_dropout.practice import asking
from tui_dropout.practice.asking import Asked, Asking

T = TypeVar("T")

# Never 0.5, where 1/p and 1/q are the same.
_RATES = (0.2, 0.25, 0.4, 0.6, 0.75, 0.8)
_EDGE_RATES = {0: 0.0, 1: 1.0, 2: 1.0}
_EVALUATED_KINDS = (2, 3, 4)


class Dice:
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


def _draw(dice: Dice, kind: int, rule: Rule) -> Asked:
    """A small seed keeps the quotient in the mod to one digit."""
    return asking.draw(Setup(seed=dice.pick(range(2000, 25000))), FIRST)


def _mask(dice: Dice, kind: int, rule: Rule) -> Asked:
    n, p = dice.pick((4, 5, 6)), dice.pick((0.1, 0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8))
    return asking.mask(Setup(p=p, draws=dice.draws(n, p, kind % 3 == 0)), FIRST)


def _whole_inputs(dice: Dice, n: int, p: float) -> Vector:
    """Whole numbers that are still whole when divided by q."""
    return dice.numbers(n, {0.2: 4, 0.25: 3, 0.4: 3, 0.6: 2}.get(p, 1), 6)


def _dropout(dice: Dice, kind: int, rule: Rule) -> Asked:
    n, p = dice.pick((3, 4, 5)), _EDGE_RATES.get(kind, dice.pick(_RATES))
    x = _whole_inputs(dice, n, p)
    ask = asking.evaluation if kind in _EVALUATED_KINDS else asking.training
    if kind % 2 == 0 or kind in _EDGE_RATES:
        return ask(Setup(input=x, p=p, draws=dice.draws(n, p, kind == 6)), FIRST)
    return ask(Setup(input=x, p=p, mask=dice.mask(n)), FIRST)


def _backward(dice: Dice, kind: int, rule: Rule) -> Asked:
    n, p = dice.pick((3, 4)), dice.pick(_RATES)
    upstream = _whole_inputs(dice, n, p)
    return asking.backward(Setup(input=upstream, p=p, mask=dice.mask(n)), FIRST, upstream)


def _motion(dice: Dice, n: int, rule: Rule) -> Setup:
    sums_gradients = rule.name in ("pytorch", "ema", "pytorch-nesterov", "ema-corrected", "adam")
    return Setup(
        weights=dice.numbers(n, 0.1, 9),
        velocity=dice.numbers(n, 0.5 if sums_gradients else 0.1, 4),
        beta=dice.pick((0.9, 0.9, 0.8, 0.6, 0.5)),
        lr=dice.pick((0.1, 0.1, 0.2, 0.5)),
        rule=rule,
    )


def _neuron(dice: Dice, kind: int, rule: Rule) -> Setup:
    n, p = 2 + kind % 2, dice.pick(_RATES)
    return _motion(dice, n, rule)._replace(
        input=dice.numbers(n, complement(p), 5, signed=False),  # so activations are 1 to 5
        p=p,
        mask=dice.mask(n),
        bias=dice.numbers(1, 0.1, 5),
        target=vector(dice.pick((0, 1, 1, 2, -1))),
    )


def _momentum(dice: Dice, kind: int, rule: Rule) -> Setup:
    n = dice.pick((2, 2, 3))
    gradient = dice.numbers(n, 0.5, 6).copy()
    if kind % 3 == 0:
        gradient[dice.pick(range(n))] = 0
    return _motion(dice, n, rule)._replace(gradient=frozen(gradient))


def _bowl(dice: Dice, kind: int, rule: Rule) -> Setup:
    n = 1 + kind % 2
    bowl = Bowl(vector(dice.pick((0.5, 1, 1, 2))), vector(dice.pick((0, 0, 1, 2, -1))))
    return _motion(dice, n, rule)._replace(weights=dice.numbers(n, 1, 5), loss=bowl)


def _inference(dice: Dice, kind: int, rule: Rule) -> Asked:
    n, p = dice.pick((2, 3)), dice.pick(_RATES)
    setup = Setup(p=p, scaling="classic" if kind % 2 else "inverted")
    if kind < 6:
        x, weights, bias = dice.numbers(n, 1, 6), dice.numbers(n, 0.1, 9), dice.numbers(1, 0.1, 5)
        return asking.prediction(setup._replace(input=x, weights=weights, bias=bias), FIRST)
    if kind < 10:
        kept = frozen(np.ones(1, np.bool_))
        return asking.spread(setup._replace(input=_whole_inputs(dice, 1, p), mask=kept), FIRST)
    return asking.chance(Setup(p=dice.pick((0.1, 0.2, 0.3, 0.4)), mask=dice.mask(n + 1)), FIRST)


def _two_masks(dice: Dice, kind: int, rule: Rule) -> Setup:
    n, p = 2 + kind % 2, dice.pick(_RATES)
    first = second = dice.mask(n)
    while (first == second).all():
        second = dice.mask(n)
    setup = _motion(dice, n, rule)._replace(
        input=dice.numbers(n, complement(p), 3, signed=False),
        p=p,
        target=vector(dice.pick((1, 1, 2, -1))),
        lr=dice.pick((0.1, 0.1, 0.2)),
    )
    setup = setup._replace(velocity=vector(0)) if kind < 8 else setup
    return setup.having("mask", first, second)


def _backprop(dice: Dice, kind: int, rule: Rule) -> Setup:
    units, activation = (2, "sigmoid") if kind < 2 else (2 + kind % 2, "relu")
    setup = _motion(dice, 2 * units, rule)
    return (
        setup._replace(
            layers=(Layer(units, activation), Layer(1)),
            learn="weights",
            input=dice.numbers(2, 1, 2),
            p=dice.pick((0.5, 0.5, 0.6, 0.75)),
            mask=dice.mask(units),
            weights=dice.numbers(units, 0.5, 2),
            velocity=vector(0),
            target=vector(dice.pick((0, 1, 1, 2))),
            lr=0.1,
        )
        .having("weights", setup.weights, layer=1)
        .having("velocity", setup.velocity, layer=1)
        .having("bias", dice.numbers(units, 0.1, 5), layer=1)
    )


def _adam(dice: Dice, kind: int, rule: Rule) -> Setup:
    n, time = 1 + kind % 2, (1, 2, 2, 3)[kind // 3]
    setup = _motion(dice, n, rule)._replace(
        gradient=dice.numbers(n, 1, 5), time=time, beta=dice.pick((0.9, 0.9, 0.8))
    )
    if rule.is_adaptive:
        squares = dice.numbers(n, 0.1, 9, signed=False)
        setup = setup._replace(beta2=dice.pick((0.9, 0.99, 0.99)), squares=squares)
    return setup if time > 1 else setup._replace(velocity=vector(0), squares=vector(0))


class Skill(NamedTuple):
    about: str
    level: int  # a newcomer meets them in this order
    make: Callable[[Dice, int, Rule], Asked]  # from the drill's kind, 0 to 11
    ask: Asking  # of the learner's own set-up
    mistakes: str  # none of which may give a drill's right answer
    rules: tuple[str, ...] = ("signed",) * 15  # to pick from
    takes: tuple[str, ...] | None = ()  # the rules that a course may choose; None for all
    is_handy: bool = True  # whether every answer has four digits at most
    edge_kinds: tuple[int, ...] = ()  # those with p of 0 or 1


def _asked(
    make: Callable[[Dice, int, Rule], Setup], ask: Asking
) -> tuple[Callable[[Dice, int, Rule], Asked], Asking]:
    return lambda dice, kind, rule: ask(make(dice, kind, rule), FIRST), ask


_FIVE = ("signed", "nesterov", "pytorch", "ema", "subtractive")
_MOSTLY_SIGNED = (*("signed",) * 10, *_FIVE)
_AHEAD, _CORRECTED = ("lookahead", "lookahead-subtractive"), ("adam", "adam", "ema-corrected")
_DRAWING = "draw-before-advance skipped-draw restarted-generator continued-generator no-shift"
_KEEPING = "drop-when-greater drop-when-equal p-q-swapped"
_SCALING = f"{_KEEPING} scale-by-1/p no-scaling multiply-by-q eval-drops eval-scales divide-by-zero"
_SLOPES = "forgot-bias error-sign undropped-gradient doubled-gradient"
_MOVING = (
    "forgot-momentum velocity-sign other-rule frozen-dropped-weight subtracted-velocity "
    "old-velocity lr-twice"
)

# fmt: off
SKILLS = {
    "draw": Skill("one step of the generator", 12, _draw, asking.draw,
                  f"{_DRAWING} signed-overflow", is_handy=False),
    "mask": Skill("draws against the drop rate", 1, _mask, asking.mask, _KEEPING),
    "dropout": Skill("training and evaluation outputs", 0, _dropout, asking.training,
                     _SCALING, edge_kinds=tuple(_EDGE_RATES)),
    "backward": Skill("a gradient through a mask", 5, _backward, asking.backward, _SCALING),
    "gradient": Skill("output, error and gradient", 3, *_asked(_neuron, asking.gradient), _SLOPES,
                      _MOSTLY_SIGNED),
    "momentum": Skill("velocity and weights, by each rule", 2, *_asked(_momentum, asking.momentum),
                      _MOVING, _FIVE, None),
    "mixed": Skill("a whole update, dropout to weights", 4, *_asked(_neuron, asking.whole_update),
                   f"{_SCALING} {_SLOPES} {_MOVING}", _MOSTLY_SIGNED, None),
    "two-updates": Skill("momentum over two updates", 7,
                         *_asked(_bowl, asking.two_updates), f"{_SLOPES} {_MOVING}",
                         _MOSTLY_SIGNED, None),
    "inference": Skill("predictions, variances, chances", 6, _inference,
                       asking.prediction, "p-q-swapped scale-by-1/p no-scaling eval-scales"),
    "two-masks": Skill("two updates, a new mask each", 8,
                       *_asked(_two_masks, asking.two_masks),
                       "error-sign undropped-gradient stale-gradient velocity-sign",
                       _MOSTLY_SIGNED, None, False),
    "backprop": Skill("through a hidden layer's dropout", 9,
                      *_asked(_backprop, asking.backprop),
                      "error-sign no-scaling unmasked-backward updated-too-soon velocity-sign",
                      _MOSTLY_SIGNED, None, False),
    "lookahead": Skill("Nesterov's gradient, taken ahead", 10,
                       *_asked(_bowl, asking.whole_update),
                       "forgot-lookahead doubled-gradient subtracted-velocity old-velocity",
                       _AHEAD, _AHEAD),
    "adam": Skill("corrected averages, and Adam", 11, *_asked(_adam, asking.momentum),
                  "forgot-correction velocity-sign subtracted-velocity", _CORRECTED, _CORRECTED,
                  False),
}
# fmt: on
