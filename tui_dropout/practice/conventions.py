"""The same problem as other courses would set it."""

from collections.abc import Iterable, Iterator

import numpy as np

from tui_dropout.core.arrays import Vector
from tui_dropout.core.expressions import Symbol
from tui_dropout.core.givens import setting_of
from tui_dropout.core.losses import LOSSES
from tui_dropout.core.rules import RULES, G
from tui_dropout.core.update import FIRST, Update
from tui_dropout.practice.asking import MOTION
from tui_dropout.practice.problem import KEEPS, Problem, Question, as_trained, following
from tui_dropout.practice.rounding import Typed
from tui_dropout.text.formatting import answers

Convention = tuple[str, Problem]  # the lines that switch to it, and the problem under it
_LONGEST_REPLAY = 10  # updates


def _settings(problem: Problem, question: Question) -> Iterator[tuple[str, str]]:
    setup, model = problem.setup, problem.model
    if KEEPS in problem.needs(question.symbol):
        yield from (("threshold", word) for word in "pq")
    if problem.masked_layers and question.symbol.role != "mask":
        yield from (("scaling", word) for word in ("inverted", "classic"))
    if not model.parameters:
        return
    # Until the rule's own steps, only the point at which the gradient is taken can differ.
    has_moved = question.update or question.symbol.role in MOTION
    is_telling = has_moved or setup.rule.looks_ahead
    yield from (("rule", name) for name, rule in RULES.items() if is_telling or rule.looks_ahead)
    if model.network:
        is_share = setup.network[-1].activation in ("sigmoid", "softmax")
        yield from (("loss", word) for word in LOSSES if is_share or word != "cross-entropy")
        # Each of these moves the last layer's weights alike, until other parameters have moved.
        is_alike = (question.symbol.owner, question.symbol.layer) == ("W", setup.depth)
        if has_moved and (question.update or problem.start.origin or not is_alike):
            yield from (("learn", word) for word in ("all", "weights", "output"))


def _can_answer(other: Problem, problem: Problem, symbol: Symbol) -> bool:
    """Another rule may lack the step, or use a setting that was never checked and does not fit."""
    for name in other.model.givens.keys() - problem.model.givens.keys():
        setting = setting_of(given := other.model.givens[name])
        if setting and getattr(other.setup.value(*setting), "size", 1) not in (1, given.size):
            return False
    name = as_trained(symbol, other.model).name
    return symbol.role == "mask" or name in other.model.formulas or name in other.model.givens


def _sharing(other: Problem, problem: Problem, field: str) -> Problem:
    """What the other convention leaves as it is need not be fetched or worked again."""
    right, model, trace = problem.update().trace, problem.model, other.update().trace
    for name, symbol in model.givens.items():
        if name in right and (field != "threshold" or symbol.role != "mask"):
            trace[name] = right[name]
    if field == "rule" and not (other.setup.rule.looks_ahead or problem.setup.rule.looks_ahead):
        trace.update({p[G].name: problem.update()[p[G]] for p in model.parameters})
    return other


def other_conventions(problem: Problem, question: Question) -> Iterator[Convention]:
    for field, word in _settings(problem, question):
        value = RULES[word] if field == "rule" else word
        if value != getattr(problem.setup, "learnt" if field == "learn" else field):
            other = problem.under(problem.setup.having(field, value))
            if _can_answer(other, problem, question.symbol):
                yield f"{field.upper()} {word}", _sharing(other, problem, field)


def plainer_problems(problem: Problem, question: Question) -> Iterator[Convention]:
    """A textbook's problem may have no dropout or no momentum, and never say so."""
    setup, plainer = problem.setup, [("", problem)]
    if problem.masked_layers and setup.p and not setup.is_mask_fixed():
        plainer.append(("P 0\n", problem.under(setup.having("p", 0.0))))
    if problem.model.parameters and setup.beta and setup.rule.is_plain:
        still = ((lines, other.setup.having("beta", 0.0)) for lines, other in plainer.copy())
        plainer += [(f"{lines}BETA 0\n", problem.under(s)) for lines, s in still]
    return (
        (lines.strip(), other)
        for lines, other in plainer[1:]
        if _can_answer(other, problem, question.symbol)
    )


def from_the_start(problem: Problem, conventions: Iterable[Convention]) -> Iterator[Convention]:
    """Whoever follows another convention has done so in the earlier updates too."""
    made = problem.start.number - 1
    for lines, other in conventions if problem.start.origin and made < _LONGEST_REPLAY else ():
        start = FIRST
        for _ in range(made):
            start = following(Update(other.setup, start))
        yield f"{lines}\nREWIND\nUPDATE {made}", other.under(other.setup, start)


def other_mask(problem: Problem, question: Question, values: Vector) -> Iterator[Convention]:
    """With the mask that a training output shows, as another generator might have drawn it."""
    setup, network = problem.setup, problem.model.network
    if not network or not network.training or setup.draws is not None or not 0 < setup.rate() < 1:
        return
    units = network.layers[-2]
    if question.symbol == units.dropped and not setup.is_mask_fixed():
        before = problem.update()[units.a]
        kept = np.where(before == 0, problem.mask(units.number), values.reshape(before.shape) != 0)
        other = problem.under(setup.having("mask", kept))
        if Typed(values).could_be(other.solve(question)):  # a long mask is slow to spell
            yield f"MASK {answers(kept.ravel())}", other
