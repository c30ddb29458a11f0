"""A rule's whole way down a loss of one or two variables, by the stepper's own steps."""

import math
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial, reduce
from itertools import islice, repeat
from operator import add, mul, neg, truediv
from typing import Any, NamedTuple

import numpy as np

from tui_dropout.core import expressions as ex
from tui_dropout.core.arrays import Vector, vector
from tui_dropout.core.losses import Bowl
from tui_dropout.core.rules import LR, OLD_W, RULES, TIME, V, W
from tui_dropout.core.setup import Setup
from tui_dropout.core.update import Update

_OFF_THE_MAP = 1e9  # times the size of the start
_UPDATES_AT_ONCE = 1000


def _power(x: Any, n: Any) -> Any:
    """To the last bit as the stepper has it, since a wild run magnifies any difference."""
    if isinstance(n, int):
        return x**n  # βᵗ, which is no array there either
    return x * x if n == 2 else np.power(x, n)


_OPERATIONS: dict[type, Callable[..., Any]] = {
    ex.Sum: add,
    ex.Product: mul,
    ex.Quotient: truediv,
    ex.Power: _power,
    ex.Negative: neg,
}
# Late enough for any correction to have faded. Two weights are for η = 0, and two for η = 1.
_PARABOLA = Setup(
    loss=Bowl(vector(0.5), vector(0)),
    weights=vector(1, 0, 1, 0),
    velocity=vector(0, 1, 0, 1),
    time=2**62,
)

Name = tuple[str, int]  # a symbol's, and which weight's element of it


class Runner(NamedTuple):
    name: str
    path: Vector  # the start, then the weights after each update; it ends early off the map
    losses: Vector
    largest_lr: float | None  # known on a bowl, for a rule that does not divide by √s
    stable: bool


def losses_at(course: Setup, points: Vector) -> Vector:
    update = Update(course._replace(rule=RULES["signed"]))
    update.trace[update.model.parameters[0][OLD_W].name] = points
    with np.errstate(all="ignore"):
        losses: Vector = update.of("loss")
    return np.resize(losses, len(points)) if np.size(losses) == 1 else losses[:, 0]


def _largest_stable_lr(course: Setup) -> float | None:
    """On a parabola an update is a 2×2 matrix M. It turns unstable where an eigenvalue passes −1,
    that is where det(M + I), which is linear in η, reaches 0."""
    loss = course.loss
    if not isinstance(loss, Bowl) or loss.k.min() <= 0 or course.rule.is_adaptive:
        return None
    parabola = _PARABOLA._replace(rule=course.rule, beta=course.beta)
    update = Update(parabola, known={LR.name: vector(0, 0, 1, 1)})
    with np.errstate(all="ignore"):
        w, v = (update[update.model.parameters[0][new]][0].tolist() for new in (W, V))
    at_0, at_1 = ((w[j] + 1) * (v[j + 1] + 1) - w[j + 1] * v[j] for j in (0, 2))
    largest = at_0 / (at_0 - at_1) / (2 * float(loss.k.max())) if at_0 != at_1 else math.inf
    return None if math.isnan(largest) else largest


def _series(expr: ex.Expr, known: dict[Name, Iterable[Any]]) -> Iterator[Any]:
    """One element's value in update after update. Arrays of two numbers would be far slower."""
    if isinstance(expr, ex.Element):
        return iter(known[expr.symbol.name, expr.index[1]])
    if isinstance(expr, ex.Number):
        return repeat(np.float64(expr.value))
    first, *others = [_series(part, known) for part in expr.parts]
    operation = expr.function.apply if isinstance(expr, ex.Call) else _OPERATIONS[type(expr)]
    return reduce(partial(map, operation), others, first) if others else map(operation, first)


def _stretches(first: Update, updates: int) -> Iterator[Vector]:
    """The weights after each update, a stretch at a time."""
    model, weights = first.model, first.model.parameters[0]
    columns, loss = range(weights[W].size), model.loss
    givens = {
        (name, j): np.float64(symbol.pick(first.trace, (0, j)))
        for name, symbol in model.givens.items()
        for j in range(symbol.size)
    }
    for done in range(0, updates, _UPDATES_AT_ONCE):
        count = min(_UPDATES_AT_ONCE, updates - done)
        known: dict[Name, Iterable[Any]] = {name: repeat(value) for name, value in givens.items()}
        known[TIME.name, 0] = range(done + 1, done + count + 1)
        # What is carried is read from the list to which its new values are added.
        carried = {(old, j): [givens[old, j]] for old in model.carried.values() for j in columns}
        known |= carried
        adding = []
        for symbol in (symbol for symbol in model.steps if symbol != loss):
            for j in columns:
                series = _series(model.element_formula(symbol, (0, j)), known)
                known[symbol.name, j] = made = list[Any]()
                adding.append(map(made.append, series))
        for new, old in model.carried.items():
            adding += [map(carried[old, j].append, known[new, j]) for j in columns]
        with np.errstate(all="ignore"):
            deque(islice(zip(*adding, strict=True), count), maxlen=0)
        givens |= {name: values[-1] for name, values in carried.items()}
        yield np.array([known[weights[W].name, j] for j in columns]).T


def run(
    name: str, course: Setup, updates: int, place: int, field: int
) -> Generator[float, None, Runner]:
    """Yields the share done of a race in which it comes after `place` others, of `field`."""
    first = Update(course)
    stretches = [first[first.model.parameters[0][OLD_W]]]
    for stretch in _stretches(first, updates):
        stretches.append(stretch)
        done = (len(stretches) - 1) * _UPDATES_AT_ONCE
        if done >= updates or not np.isfinite(stretch[-1]).all():
            break
        yield (place + done / updates) / field
    path, largest = np.concatenate(stretches), _largest_stable_lr(course)
    losses = losses_at(course, path)
    is_on_map = np.isfinite(losses)
    if largest is None:
        is_on_map &= abs(path).max(axis=1) / _OFF_THE_MAP < max(abs(path[0]).max(), 1)
    end = len(path) if is_on_map.all() else max(1, int(is_on_map.argmin()))
    stable = end > updates and (largest is None or course.lr < largest * (1 - 1e-12))
    return Runner(name, path[:end], losses[:end], largest, stable)
