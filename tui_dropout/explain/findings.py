"""What an experiment shows: one sentence computed from its numbers, and a table of them."""

import math

import numpy as np

from tui_dropout.core import dropout, experiments
from tui_dropout.core.experiments import Coadaptation, Ensemble, Expectation, Race, Training
from tui_dropout.explain.document import Table
from tui_dropout.text.formatting import answer, counted, listed
from tui_dropout.text.worked import about, rough, shown_elements

_NOTICEABLE = 1.05  # a ratio of losses
_ARRIVED = 1e-12  # the loss at which a race is over


def expect_finding(result: Expectation, j: int) -> str:
    """About element j."""
    setup = result.setup
    assert setup.input is not None
    x, mean = float(setup.input[j]), float(result.means[j])
    goal = float(dropout.evaluate(setup.input[j : j + 1], setup.p, setup.scaling)[0])
    if setup.p == 0:
        return "At p = 0 nothing is dropped, so every pass already equals EVAL: no scale is needed."
    if setup.p == 1 and setup.scaling == "inverted":
        return "At p = 1 every pass is zeros, with nothing left to scale, so no mean reaches EVAL."
    if setup.p == 1:
        return "At p = 1 every pass is all zeros, and classic EVAL is too: the input is lost."
    if x == 0:
        return f"Element {j + 1:,} is 0, kept or dropped, so it shows nothing; select another."
    band = 2 * float(result.standard_error(j, np.array([result.passes]))[0])
    where = "within" if abs(mean - goal) <= band else "by chance outside"
    contrast = (
        f"without the scale it is {rough(x * float(result.share_kept[j]))}"
        if setup.scaling == "inverted"
        else f"an unscaled EVAL would be {about(x)}"
    )
    return (
        f"After {result.passes:,} {'pass' if result.passes == 1 else 'passes'} element {j + 1:,} "
        f"averages {rough(mean)}, {where} two standard errors (±{rough(band, 2)}) of EVAL's "
        f"{about(goal)}; {contrast}."
    )


def expect_table(result: Expectation) -> Table:
    setup, rows = result.setup, []
    assert setup.input is not None
    goal, means = dropout.evaluate(setup.input, setup.p, setup.scaling), result.means
    for j in shown_elements(len(means), 12):
        band = 2 * result.standard_error(j, np.array([result.passes]))[0]
        unscaled = setup.input[j] * result.share_kept[j]
        rows.append((f"{j + 1:,}", *map(answer, (means[j], goal[j], band, unscaled))))
    if len(rows) < len(means):
        rows.insert(-1, ("…", "", "", "", ""))
    return Table(("element", "mean", "EVAL", "±2 SE", "unscaled"), rows)


def thinned_finding(result: Ensemble) -> str:
    setup, count = result.setup, len(result.outputs)
    mean, evaluation = about(result.mean), about(result.evaluation)
    if setup.p == 0:
        return f"At p = 0 only the whole network occurs, with nothing to average: {mean}."
    if setup.p == 1 and setup.scaling == "inverted":
        return (
            f"At p = 1 only the empty network occurs, and nothing is left to scale: the mean is the "
            f"bias, {mean}, whatever evaluation gives ({evaluation})."
        )
    if setup.p == 1:
        return f"At p = 1 only the empty network occurs; it and evaluation give the bias, {mean}."
    return (
        f"The {count:,} thinned networks give from {rough(result.outputs.min())} to "
        f"{rough(result.outputs.max())}, and their weighted mean, {mean}, is what one evaluation "
        f"pass gives: {evaluation}."
    )


def thinned_table(result: Ensemble) -> Table:
    rows = [
        ("".join(map(str, kept * 1)), answer(probability), answer(output))
        for kept, probability, output in zip(
            result.masks, result.probabilities, result.outputs, strict=True
        )
    ]
    return Table(("mask", "probability", "output"), rows)


def coadapt_finding(result: Coadaptation) -> str:
    p, plain, dropped = about(result.setup.p), result.plain, result.dropout
    without, with_it = plain.test_loss[-1], dropped.test_loss[-1]
    if result.setup.p == 0:
        return f"At p = 0 the neurons are the same, so no benefit: held-out loss {rough(without)}."
    if result.setup.p == 1:
        return (
            f"At p = 1 nothing is learnt, so no benefit: held-out loss stays {rough(with_it, 3)}."
        )
    if dropped.diverged:
        return f"At p = {p} the scale 1/(1 − p) is so large that training diverges: no benefit."
    change = f"held-out loss from {rough(without, 3)} to {rough(with_it, 3)}"
    if with_it * _NOTICEABLE >= without:
        cause = (
            "; too much is dropped to learn the signal"
            if with_it > without and result.setup.p > 0.5
            else ""
        )
        return f"At p = {p} dropout shows no benefit here: it takes {change}{cause}."
    negative = [int((training.weights[-1] < 0).sum()) for training in (plain, dropped)]
    return (
        f"At p = {p} dropout cuts {change}; {negative[0]} of {experiments.FEATURES} weights turn "
        f"negative to cancel others without it, and {negative[1]} with it."
    )


def coadapt_table(result: Coadaptation) -> Table:
    def row(name: str, training: Training) -> tuple[str, ...]:
        if training.diverged:
            return (name, "diverged", "", "", "")
        weights = training.weights[-1]
        numbers = (training.train_loss[-1], training.test_loss[-1], weights.min(), weights.max())
        return (name, *map(answer, numbers))

    header = ("neuron", "training loss", "held-out loss", "lowest w", "highest w")
    return Table(header, [row("plain", result.plain), row("dropout", result.dropout)])


def race_finding(result: Race) -> str:
    setup, (plain, *rules) = result.setup, result.runners
    lr, updates = about(setup.lr), counted(result.updates, "update")
    stable = [runner for runner in rules if runner.stable]
    lost = [runner.name for runner in result.runners if not runner.stable]
    if setup.lr == 0:
        return "At η = 0 nothing moves, so momentum shows no benefit."
    if not stable:
        largest = max(runner.largest_lr for runner in result.runners)
        every = "rule" if plain.stable else "rule and plain descent"
        return f"η = {lr} is unstable for every {every}: no benefit; stay below {rough(largest)}."
    if setup.beta == 0:
        return "At β = 0 every rule is plain descent, so momentum shows no benefit."
    best = min(stable, key=lambda runner: float(f"{runner.losses[-1]:.9g}"))
    loss, plain_loss = best.losses[-1], plain.losses[-1]
    unstable = f"η = {lr} is unstable for {listed(lost)}" if lost else ""
    if not plain.stable:
        return f"{unstable}; {best.name} is stable, with loss {rough(loss, 2)} after {updates}."
    scores = (
        f"{best.name} ends at loss {rough(loss, 2)} and plain descent at {rough(plain_loss, 2)}"
    )
    tail = f"; {unstable}." if lost else "."
    if max(loss, plain_loss) < _ARRIVED:
        return f"After {updates} plain descent has arrived too, so a shorter race shows more{tail}"
    if loss * _NOTICEABLE < plain_loss:
        return f"Momentum wins along the flat valley: after {updates} {scores}{tail}"
    return f"At β = {about(setup.beta)} momentum shows no benefit: after {updates} {scores}{tail}"


def race_table(result: Race) -> Table:
    rows = [
        (
            runner.name,
            rough(runner.losses[-1]) if runner.stable else "unstable",
            "any" if math.isinf(runner.largest_lr) else rough(runner.largest_lr),
        )
        for runner in result.runners
    ]
    return Table(("rule", "final loss", "stable below η"), rows)
