"""The mistakes that learners make. One catalogue serves drills, DIAGNOSE and `check`.

A mistake that people make in several forms has an entry for each, under one name. The likeliest
come first. Explanations take their numbers from `practice.feedback`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from tui_dropout.core import dropout, lcg, neuron
from tui_dropout.core.arrays import Mask, Vector
from tui_dropout.core.momentum import RULES, Rule
from tui_dropout.core.neuron import Update
from tui_dropout.core.setup import Setup
from tui_dropout.practice.method import RIGHT, Method, Problem, Question, Values

Condition = Callable[[Problem, Question], bool]


class Mistake(NamedTuple):
    name: str
    method: Method
    stages: tuple[str, ...]
    explanation: str
    in_programs_only: bool  # too rare, or too fine, to suspect in a sum done by hand
    # Whether a question leaves room for it: nobody can misjudge u = p where no draw equals p.
    applies: Condition


def _mistake(
    name: str,
    explanation: str,
    where: Condition = lambda problem, question: True,
    in_programs_only: bool = False,
    **stages: Any,
) -> Mistake:
    method = RIGHT._replace(**stages)
    return Mistake(name, method, tuple(stages), explanation, in_programs_only, where)


def _setups(condition: Callable[[Setup], bool]) -> Condition:
    return lambda problem, _: condition(problem.setup)


def _several(problem: Problem, _: Question) -> bool:
    return problem.n > 1


def _reads_on(problem: Problem, question: Question) -> bool:
    return problem.draws_before(question) > 0


def _draw_equals_p(problem: Problem, question: Question) -> bool:
    return problem.setup.p in problem.setup.take_draws(problem.n, problem.draws_before(question))


def _drops_any(problem: Problem, _: Question) -> bool:
    return not problem.solve(Question("mask")).all()


def _any_idle(problem: Problem, question: Question) -> bool:
    return bool(_idle(problem.update(question.update)).any())


_BY_CHANCE = _setups(lambda s: 0 < s.p < 1)
_UNEVEN = _setups(lambda s: s.p != 0.5)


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
    def differs(problem: Problem, question: Question) -> bool:
        own = problem.setup.rule
        if question.quantity == "velocity":
            return own.velocity_formula != rule.velocity_formula
        return own.name != rule.name

    return _mistake(
        "other-rule",
        f"That is the {rule.name} rule: v ← {rule.velocity_formula}, w ← {rule.weights_formula}. "
        "This problem uses {rule}: v ← {v_formula}, w ← {w_formula}.",
        differs,
        velocity=lambda u: _velocity(u, u.old_velocity, u.gradient, rule),
        weights=lambda u: u.old_weights + _move(u, u.velocity, rule),
    )


def _other_move(rule: Rule) -> Mistake:
    """The right velocity, put into another rule's formula for the weights."""
    return _mistake(
        "other-rule",
        f"You moved by w ← {rule.weights_formula}, as the {rule.name} rule does. "
        "This problem uses {rule}: w ← {w_formula}.",
        _setups(lambda s: s.rule.weights_formula != rule.weights_formula),
        weights=lambda u: u.old_weights + _move(u, u.velocity, rule),
    )


_TURN = "Element {j} takes draw {k} from seed {seed}."
_SKIPPED = f"A draw was skipped. The state advances exactly once for each element. {_TURN}"
_RESTARTED = f"The generator went back to its seed, so draws repeat. Seed it only once. {_TURN}"
_CONTINUED = (
    "The generator started too far on, as if left running by an earlier command. TRAIN, MASK, "
    f"RAND and update 1 each start afresh. {_TURN}"
)
_NO_SHIFT = "The state was not shifted. Only its top 24 bits count: u = (state >> 8) / 2²⁴."
_OVERFLOW = (
    "The state overflowed a signed 32-bit integer. It is taken mod 2³², so it runs from 0 to "
    "4294967295 and is never negative."
)
_GREATER = "You dropped the draws above p = {p}. It is those below p that are dropped."
_SWAPPED = "You swapped p and q. The drop rate is p = {p}; the keep probability is q = {q}."
_EVAL_DROPS = "You dropped elements in evaluation. Only training has a mask. {evaluation}"
_STILL_MOVES = "Its gradient is 0, but v ← {v_formula} and w ← {w_formula} apply to every weight."

# fmt: off
CATALOGUE = (
    # Before the generator's mistakes, which hit a short mask by chance.
    _mistake("scale-by-1/p", "You divided by p = {p}; {training}", _setups(lambda s: s.p < 1),
             train=_over_p),
    _mistake("no-scaling", "You left the kept values unscaled; {training}",
             _setups(lambda s: 0 < s.p < 1 and s.scaling == "inverted"),
             train=lambda x, kept, setup: _masked(x, kept)),
    _mistake("no-scaling", "You left the values unscaled. {evaluation}",
             _setups(lambda s: s.p > 0 and s.scaling == "classic"),
             evaluate=lambda x, kept, setup: x),
    _mistake("multiply-by-q", "You multiplied by q = {q}; {training}", _BY_CHANCE,
             train=lambda x, kept, setup: _masked(x, kept) * (1 - setup.p)),
    _mistake("drop-when-equal",
             "You dropped the draw that equals p = {p}. Only u < p drops, so u = p is kept.",
             _draw_equals_p, keeps=lambda u, p: u > p),
    _mistake("drop-when-greater", _GREATER, keeps=lambda u, p: u <= p),
    _mistake("drop-when-greater", _GREATER, keeps=lambda u, p: u < p),
    _mistake("p-q-swapped", _SWAPPED, _UNEVEN,
             keeps=lambda u, p: u >= dropout.complement(p), train=_over_p),
    _mistake("p-q-swapped", _SWAPPED, _UNEVEN, keeps=lambda u, p: u < p, train=_over_p),
    _mistake("p-q-swapped",
             "You dropped the draws below q = {q}. It is those below p = {p} that are dropped.",
             _UNEVEN, keeps=lambda u, p: u >= dropout.complement(p)),
    _mistake("p-q-swapped",
             "You kept the draws below q = {q}. Compare each draw with p = {p}: u < p drops.",
             _setups(lambda s: s.p not in (0, 0.5, 1)),
             keeps=lambda u, p: u < dropout.complement(p)),
    _mistake("eval-drops", _EVAL_DROPS, _drops_any, evaluate=RIGHT.train),
    _mistake("eval-drops", _EVAL_DROPS, _drops_any,
             evaluate=lambda x, kept, setup: _masked(x, kept)),
    _mistake("eval-scales", "You multiplied by 1 − p = {q} in evaluation. {evaluation}",
             _setups(lambda s: s.p > 0 and s.scaling == "inverted"),
             evaluate=lambda x, kept, setup: x * (1 - setup.p)),
    _mistake("eval-scales", "You divided by 1 − p = {q} in evaluation. {evaluation}",
             _setups(lambda s: s.p > 0), evaluate=lambda x, kept, setup: x / (1 - setup.p)),
    _mistake("eval-scales", "You multiplied by p = {p} in evaluation. {evaluation}", _BY_CHANCE,
             evaluate=lambda x, kept, setup: x * setup.p),
    _mistake("divide-by-zero",
             "You divided by 1 − p = 0. At p = 1 every element is dropped and becomes 0, so "
             "nothing is divided.",
             _setups(lambda s: s.p == 1 and s.scaling == "inverted"), train=_unguarded),

    _mistake("draw-before-advance",
             "You drew from the state as it was. The generator advances first, then draws: draw 1 "
             "is one step on from seed {seed}.",
             states=_later(lambda n: -1)),
    _mistake("skipped-draw", _SKIPPED, states=_later(lambda n: 1)),
    _mistake("skipped-draw", _SKIPPED, states=_reading(lambda j, n: 2 * j + 1)),
    _mistake("skipped-draw", _SKIPPED, _several, states=_reading(lambda j, n: 2 * j)),
    *(_mistake("skipped-draw", _SKIPPED, _several, True, states=_reading(skip))
      for k in (1, 2, 3) for skip in (lambda j, n, k=k: j + (j >= k),)),
    _mistake("restarted-generator", _RESTARTED, _reads_on,
             states=lambda n, seed, skip: lcg.states(n, seed)),
    _mistake("restarted-generator", _RESTARTED, _several, states=_reading(lambda j, n: 0 * j)),
    _mistake("restarted-generator", _RESTARTED, _several,
             states=_reading(lambda j, n: j % (n - n // 2))),
    _mistake("restarted-generator", _RESTARTED, _several, True,
             states=_reading(lambda j, n: j - n // 2 * (j >= n // 2))),
    *(_mistake("restarted-generator", _RESTARTED, _several, True, states=_reading(restart))
      for k in (1, 2, 3, 4)
      for restart in (lambda j, n, k=k: j % (k + 1), lambda j, n, k=k: j - k * (j >= k))),
    _mistake("continued-generator", _CONTINUED, states=_later(lambda n: n)),
    _mistake("continued-generator", _CONTINUED, states=_later(lambda n: 2 * n)),
    _mistake("no-shift", _NO_SHIFT, uniform=lambda state: state / lcg.LEVELS),
    _mistake("no-shift", _NO_SHIFT, uniform=lambda state: state % lcg.LEVELS / lcg.LEVELS),
    _mistake("no-shift", _NO_SHIFT, in_programs_only=True,
             uniform=lambda state: state / lcg.MODULUS),
    _mistake("signed-overflow", _OVERFLOW, states=_signed),
    _mistake("signed-overflow", _OVERFLOW, in_programs_only=True,
             states=lambda *where: abs(_signed(*where))),

    _mistake("forgot-bias", "You left out the bias. Add b = {b} to the sum of w·a′.",
             output=lambda u: neuron.output(u.old_weights, u.activations, 0.0)),
    _mistake("error-sign", "You took y − o. The error is output minus target: {o} − {y}.",
             error=lambda u: -RIGHT.error(u)),
    _mistake("undropped-gradient",
             "You used the input, {x}, for element {j}. The gradient takes the activation after "
             "dropout, {a}.",
             _setups(lambda s: s.uses_neuron),
             gradient=lambda u: u.slope * u.input if u.setup.uses_neuron else RIGHT.gradient(u)),
    _mistake("doubled-gradient", "You doubled the gradient. For {loss}, {g_formula}.",
             gradient=lambda u: 2 * RIGHT.gradient(u)),

    _mistake("forgot-momentum",
             "You left out the old velocity. The rule is v ← {v_formula}, where β is {beta} and "
             "the old v is {v} for weight {j}.",
             velocity=lambda u: _velocity(u, 0.0, u.gradient)),
    _mistake("velocity-sign",
             "The gradient's term has the wrong sign. The rule is v ← {v_formula}, and g is {g} "
             "for weight {j}.",
             velocity=lambda u: _velocity(u, u.old_velocity, -u.gradient)),
    _mistake("frozen-dropped-weight", f"You left weight {{j}} at {{w}}. {_STILL_MOVES}", _any_idle,
             weights=lambda u: np.where(_idle(u), u.old_weights, RIGHT.weights(u))),
    _mistake("frozen-dropped-weight",
             f"You threw away weight {{j}}'s old velocity, {{v}}. {_STILL_MOVES}", _any_idle,
             velocity=lambda u: np.where(_idle(u), 0.0, RIGHT.velocity(u))),
    _mistake("frozen-dropped-weight",
             f"You left weight {{j}}'s velocity at {{v}}. {_STILL_MOVES}", _any_idle,
             velocity=lambda u: np.where(_idle(u), u.old_velocity, RIGHT.velocity(u))),
    _mistake("subtracted-velocity",
             "You moved the wrong way. The rule is w ← {w_formula}, from {w} for weight {j}.",
             weights=lambda u: u.old_weights - _move(u, u.velocity)),
    _mistake("old-velocity",
             "You used the old velocity, {v} for weight {j}; w ← {w_formula} takes the new one.",
             weights=lambda u: u.old_weights + _move(u, u.old_velocity)),
    _mistake("lr-twice",
             "You multiplied by η = {lr} once too often. The rule is w ← {w_formula}, no more.",
             weights=lambda u: u.old_weights + u.setup.lr * _move(u, u.velocity)),
    *map(_other_rule, RULES.values()),
    *(_other_move(RULES[name]) for name in ("signed", "pytorch", "subtractive")),
)
# fmt: on
