"""The few elements of a long update that a screen can show, as a short update on paper."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from tui_dropout.core.neuron import Start, Update
from tui_dropout.core.setup import Bowl
from tui_dropout.explain.paper import on_paper

_LONGEST_WHOLE = 1000
_STRETCH = 16  # more than any list of numbers shows

_latest: WeakKeyDictionary[Update, dict[int, Update]] = WeakKeyDictionary()


def excerpt(update: Update, j: int = 0) -> tuple[Update, int]:
    """An update that begins and ends as this one does and holds its element j, and j's place."""
    n = len(update.weights)
    if n <= _LONGEST_WHOLE:
        return on_paper(update), j
    first, made = j - j % _STRETCH, _latest.setdefault(update, {})
    if first not in made:
        if len(made) > 4:
            made.clear()
        places = np.r_[0:_STRETCH, first : min(first + _STRETCH, n), n - 1]
        made[first] = on_paper(_cut(update, places))
        if not update.setup.uses_neuron:
            made[first].loss = update.loss  # a sum over every element
    return made[first], _STRETCH + j - first


def _cut(update: Update, places: "np.ndarray[Any, Any]") -> Update:
    def cut(values: Any) -> Any:
        return values if values is None or len(values) != len(update.weights) else values[places]

    setup, recipe = update.setup, update.recipe
    setup = setup._replace(
        **{
            name: cut(getattr(setup, name)) for name in ("input", "gradient", "weights", "velocity")
        },
        loss=Bowl(*map(cut, setup.loss)) if isinstance(setup.loss, Bowl) else setup.loss,
        mask=None,
    )
    if setup.uses_neuron:
        kept, output = cut(update.mask), update.output
        recipe = recipe._replace(mask=lambda _: kept, output=lambda _: output)
    start = Start(update.number, cut(update.old_weights), cut(update.old_velocity))
    with np.errstate(all="ignore"):
        return Update(setup, start, recipe)
