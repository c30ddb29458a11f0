"""The mistakes that learners make. One catalogue serves drills, DIAGNOSE and `check`.

A mistake that people make in several forms has an entry for each, under one name. The likeliest
come first. Explanations take their numbers from `practice.feedback`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from tui_dropout.core import dropout, lcg
from tui_dropout.core.arrays import Mask, Vector
from tui_dropout.core.momentum import RULES, Rule
from tui_dropout.core.neuron import Update
from tui_dropout.core.setup import Setup
from tui_dropout.practice.method import RIGHT, Method, Values


class Mistake(NamedTuple):
    name: str
    method: Method
    stages: tuple[str, ...]
    explanation: str
    in_programs_only: bool  # too rare, or too fine, to suspect in a sum done by hand


def _mistake(name: str, explanation: str, in_programs_only: bool = False, **stages: Any) -> Mistake:
    return Mistake(name, RIGHT._replace(**stages), tuple(stages), explanation, in_programs_only)


def _reading(draw_of: Callable[[Values, int], Values]) -> Callable[[int, int, int], Values]:
    """States taken out of turn: element j, of n, gets the draw after `draw_of(j, n)` others."""

    def states(n: int, seed: int, skip: int) -> Values:
        places = draw_of(np.arange(n), n)
        return lcg.states(int(places.max(initial=0)) + 1, seed, skip)[places]

    return states


def _later(by: Callable[[int], int]) -> Callable[[int, int, int], Values]:
    return lambda n, seed, skip: lcg.states(n, seed, skip + by(n))


def _signed(n: int, seed: int, skip: int) -> Values:
    return lcg.states(n, seed, skip).view(np.int32).astype(np.int64)


def _masked(x: Vector, kept: Mask) -> Vector:
    return dropout.train(x, kept, 0.0)


def _over_p(x: Vector, kept: Mask, setup: Setup) -> Vector:
    return _masked(x / setup.p, kept)


def _unguarded(x: Vector, kept: Mask, setup: Setup) -> Vector:
    is_zero = setup.p == 1 and setup.scaling == "inverted"
    return np.full(len(x), np.nan) if is_zero else RIGHT.train(x, kept, setup)


def _velocity(u: Update, old: Any, gradient: Vector, rule: Rule | None = None) -> Any:
    return (rule or u.setup.rule).velocity(old, gradient, u.setup.beta, u.setup.lr)


def _move(u: Update, velocity: Vector, rule: Rule | None = None) -> Any:
    return (rule or u.setup.rule).move(velocity, u.gradient, u.setup.beta, u.setup.lr)


def _idle(u: Update) -> Mask:
    return ~u.mask if u.setup.uses_neuron else u.gradient == 0


def _other_rule(rule: Rule) -> Mistake:
    return _mistake(
        "other-rule",
        f"That is the {rule.name} rule: v ← {rule.velocity_formula}, w ← {rule.weights_formula}. "
        "This problem uses {rule}: v ← {v_formula}, w ← {w_formula}.",
        velocity=lambda u: _velocity(u, u.old_velocity, u.gradient, rule),
        weights=lambda u: u.old_weights + _move(u, u.velocity, rule),
    )


_SKIPPED = "A draw was skipped. The state advances exactly once for each element, in order."
_RESTARTED = (
    "The generator went back to its seed part-way, so draws repeat. Seed it once, and read on to "
    "the last element."
)
_CONTINUED = (
    "The generator carried on from an earlier command. TRAIN, MASK and RAND each start afresh "
    "from the seed."
)
_NO_SHIFT = "The state was not shifted. Only its top 24 bits count: u = (state >> 8) / 2²⁴."
_OVERFLOW = (
    "The state overflowed a signed 32-bit integer. It is taken mod 2³², so it runs from 0 to "
    "4294967295 and is never negative."
)
_GREATER = "You dropped the large draws. It is the draws below p = {p} that are dropped."
_SWAPPED = "You swapped p and q. The drop rate is p = {p}; the keep probability is q = {q}."
_EVAL_DROPS = "You dropped elements in evaluation. Only training has a mask."
_EVAL_SCALES = "You scaled by the wrong amount in evaluation. {evaluation}"
_FROZEN = (
    "You froze weight {j}. Its gradient is 0, but its old velocity {v} still counts: "
    "v ← {v_formula} and w ← {w_formula} apply to every weight."
)

# fmt: off
CATALOGUE = (
    _mistake("draw-before-advance",
             "You drew from the state as it was. The generator advances first, then draws.",
             states=_later(lambda n: -1)),
    _mistake("skipped-draw", _SKIPPED, states=_later(lambda n: 1)),
    _mistake("skipped-draw", _SKIPPED, states=_reading(lambda j, n: 2 * j + 1)),
    _mistake("skipped-draw", _SKIPPED, states=_reading(lambda j, n: 2 * j)),
    *(_mistake("skipped-draw", _SKIPPED, True, states=_reading(skip))
      for k in (1, 2, 3) for skip in (lambda j, n, k=k: j + (j >= k),)),
    _mistake("restarted-generator", _RESTARTED, states=_reading(lambda j, n: 0 * j)),
    _mistake("restarted-generator", _RESTARTED, states=_reading(lambda j, n: j % (n - n // 2))),
    _mistake("restarted-generator", _RESTARTED, True,
             states=_reading(lambda j, n: j - n // 2 * (j >= n // 2))),
    *(_mistake("restarted-generator", _RESTARTED, True, states=_reading(restart))
      for k in (1, 2, 3, 4)
      for restart in (lambda j, n, k=k: j % (k + 1), lambda j, n, k=k: j - k * (j >= k))),
    _mistake("continued-generator", _CONTINUED, states=_later(lambda n: n)),
    _mistake("continued-generator", _CONTINUED, states=_later(lambda n: 2 * n)),
    _mistake("no-shift", _NO_SHIFT, uniform=lambda state: state / lcg.LEVELS),
    _mistake("no-shift", _NO_SHIFT, uniform=lambda state: state % lcg.LEVELS / lcg.LEVELS),
    _mistake("no-shift", _NO_SHIFT, True, uniform=lambda state: state / lcg.MODULUS),
    _mistake("signed-overflow", _OVERFLOW, states=_signed),
    _mistake("signed-overflow", _OVERFLOW, True, states=lambda *where: abs(_signed(*where))),

    _mistake("scale-by-1/p", "You divided by p = {p}; {training}", train=_over_p),
    _mistake("no-scaling", "You left the kept values unscaled; {training}",
             train=lambda x, kept, setup: _masked(x, kept)),
    _mistake("no-scaling", "You left the values unscaled. {evaluation}",
             evaluate=lambda x, kept, setup: x),
    _mistake("multiply-by-q", "You multiplied by q = {q}; {training}",
             train=lambda x, kept, setup: _masked(x, kept) * (1 - setup.p)),
    _mistake("drop-when-greater", _GREATER, keeps=lambda u, p: u <= p),
    _mistake("drop-when-greater", _GREATER, keeps=lambda u, p: u < p),
    _mistake("drop-when-equal",
             "You dropped the draw that equals p = {p}. Only u < p drops, so u = p is kept.",
             keeps=lambda u, p: u > p),
    _mistake("p-q-swapped", _SWAPPED, keeps=lambda u, p: u >= dropout.complement(p), train=_over_p),
    _mistake("p-q-swapped", _SWAPPED, keeps=lambda u, p: u < p, train=_over_p),
    _mistake("p-q-swapped", _SWAPPED, keeps=lambda u, p: u >= dropout.complement(p)),
    _mistake("p-q-swapped", _SWAPPED, keeps=lambda u, p: u < dropout.complement(p)),
    _mistake("eval-drops", _EVAL_DROPS, evaluate=RIGHT.train),
    _mistake("eval-drops", _EVAL_DROPS, evaluate=lambda x, kept, setup: _masked(x, kept)),
    _mistake("eval-scales", _EVAL_SCALES, evaluate=lambda x, kept, setup: x * (1 - setup.p)),
    _mistake("eval-scales", _EVAL_SCALES, evaluate=lambda x, kept, setup: x / (1 - setup.p)),
    _mistake("eval-scales", _EVAL_SCALES, evaluate=lambda x, kept, setup: x * setup.p),
    _mistake("divide-by-zero",
             "You divided by 1 − p = 0. At p = 1 all is dropped: the output is zeros, and nothing "
             "is divided.",
             train=_unguarded),

    _mistake("forgot-bias", "You left out the bias. Add b = {b} to the sum of w·a′.",
             output=lambda u: RIGHT.output(u) - u.setup.bias),
    _mistake("error-sign", "You took y − o. The error is output minus target: {o} − {y}.",
             error=lambda u: -RIGHT.error(u)),
    _mistake("undropped-gradient",
             "You used the input x = {x} for element {j}. The gradient takes the activation after "
             "dropout, a′ = {a}.",
             gradient=lambda u: u.slope * u.input if u.setup.uses_neuron else RIGHT.gradient(u)),
    _mistake("doubled-gradient", "Your gradient is twice too large. For {loss}, {g_formula}.",
             gradient=lambda u: 2 * RIGHT.gradient(u)),

    _mistake("forgot-momentum",
             "You left out the old velocity. In v ← {v_formula}, βv is {beta}({v}) for weight {j}.",
             velocity=lambda u: _velocity(u, 0.0, u.gradient)),
    _mistake("velocity-sign",
             "The gradient's term has the wrong sign. The rule is v ← {v_formula}, and g is {g} "
             "for weight {j}.",
             velocity=lambda u: _velocity(u, u.old_velocity, -u.gradient)),
    _mistake("frozen-dropped-weight", _FROZEN,
             weights=lambda u: np.where(_idle(u), u.old_weights, RIGHT.weights(u))),
    _mistake("frozen-dropped-weight", _FROZEN,
             velocity=lambda u: np.where(_idle(u), 0.0, RIGHT.velocity(u))),
    _mistake("frozen-dropped-weight", _FROZEN,
             velocity=lambda u: np.where(_idle(u), u.old_velocity, RIGHT.velocity(u))),
    _mistake("subtracted-velocity",
             "You moved the wrong way. The rule is w ← {w_formula}, from w = {w} for weight {j}.",
             weights=lambda u: u.old_weights - _move(u, u.velocity)),
    _mistake("old-velocity",
             "You moved by the old velocity, {v} for weight {j}; w ← {w_formula} takes the new.",
             weights=lambda u: u.old_weights + _move(u, u.old_velocity)),
    _mistake("lr-twice",
             "You multiplied by η = {lr} once too often. The rule is w ← {w_formula}, no more.",
             weights=lambda u: u.old_weights + u.setup.lr * _move(u, u.velocity)),
    *map(_other_rule, RULES.values()),
)
# fmt: on
