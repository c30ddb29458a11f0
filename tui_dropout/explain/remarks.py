"""What is notable in one update's numbers."""

from collections.abc import Iterator

import numpy as np

from tui_dropout.core import neuron
from tui_dropout.core.arrays import Mask
from tui_dropout.core.neuron import Update
from tui_dropout.core.setup import Bowl
from tui_dropout.text.formatting import NOISE
from tui_dropout.text.worked import about


def _first(where: Mask) -> int | None:
    return int(where.argmax()) if where.any() else None


def _coasting(u: Update, j: int) -> str:
    cause = ", because its input was dropped" if u.setup.uses_neuron and not u.mask[j] else ""
    return (
        f"Weight {j + 1} has zero gradient{cause}, yet it moves from {about(u.old_weights[j])} to "
        f"{about(u.weights[j])}. That is old velocity alone: momentum remembers earlier updates, "
        "and a zero gradient does not erase them."
    )


def _on_motion(u: Update) -> Iterator[str]:
    rule, beta, lr = u.setup.rule, u.setup.beta, u.setup.lr
    carried, _ = rule.step(0.0, u.old_velocity, 0.0, beta, lr)
    pushed, _ = rule.step(0.0, 0.0, u.gradient, beta, lr)
    coasts, is_pushed = np.abs(carried) >= NOISE, np.abs(pushed) >= NOISE
    flat = np.abs(u.gradient) < NOISE
    if (j := _first(flat & coasts)) is not None:
        yield _coasting(u, j)
    elif (j := _first(flat)) is not None:
        yield f"Weight {j + 1} has zero gradient and no velocity to carry it, so it stays put."
    agree = np.sign(carried) == np.sign(pushed)
    for where, how in ((~agree, "pull against each other"), (agree, "agree, so the move grows")):
        if (j := _first(where & coasts & is_pushed)) is not None:
            yield (
                f"For weight {j + 1}, old velocity ({about(carried[j])}) and the new gradient "
                f"({about(pushed[j])}) {how}: {about(carried[j] + pushed[j])} in all."
            )
            break
    if beta == 0:
        yield "With β = 0 nothing is remembered: this is plain gradient descent."
    elif is_pushed.any() and not u.old_velocity.any():
        yield "The velocity starts at 0, so nothing is carried yet; the next update will show it."


def _on_loss(u: Update) -> Iterator[str]:
    setup = u.setup
    if setup.uses_neuron:
        after = neuron.output(u.weights, u.activations, setup.bias)
        miss, was = abs(after - setup.target), abs(u.error)
        if abs(miss - was) > NOISE:
            how = "closer to" if miss < was else "further from"
            yield (
                f"With the same mask, the new weights give an output of {about(after)}: {how} "
                f"the target {about(setup.target)} than {about(u.output)} was."
            )
    elif isinstance(setup.loss, Bowl) and u.loss is not None:
        after = setup.loss.loss(u.weights)
        if abs(after - u.loss) > NOISE:
            how = "falls" if after < u.loss else "rises"
            yield f"The loss {how} from {about(u.loss)} to {about(after)}."


def remarks(update: Update) -> list[str]:
    if update.setup.lr == 0 and not (update.weights != update.old_weights).any():
        return ["With η = 0 the gradient cannot move a weight."]
    with np.errstate(all="ignore"):
        found = [*_on_motion(update), *_on_loss(update)]
    return [remark for remark in found if "inf" not in remark and "nan" not in remark]
