"""COADAPT: two neurons learn the same noisy data, without and with dropout."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np

from tui_dropout.core import lcg
from tui_dropout.core.arrays import Vector
from tui_dropout.core.rules import OLD_V, OLD_W, V, W
from tui_dropout.core.setup import Setup
from tui_dropout.core.steps import Trace
from tui_dropout.core.update import Update, forward_pass
from tui_dropout.explain.document import Table
from tui_dropout.lab.charts import Bars, Chart, ChartAxis, Curve, Exhibit, axis_for
from tui_dropout.lab.experiment import Experiment, Moment, Result
from tui_dropout.lab.passes import under_masks
from tui_dropout.lab.training.datasets import Examples
from tui_dropout.lab.training.in_place import Call, calls_for
from tui_dropout.text.equations import chain, rate, rough
from tui_dropout.text.formatting import answer

EXPERIMENT = Experiment("why drop at all?", ("P 0.5", "SEED 10", "COADAPT"), ("p", "seed"))
FEATURES, TRAINING_ROWS, HELD_OUT_ROWS, NOISE = 16, 20, 1000, 0.5
UPDATES, LR, BETA = 2000, 0.005, 0.9
_DATA_DRAWS = 2 * (TRAINING_ROWS + HELD_OUT_ROWS) * (FEATURES + 2)
_NOTED = np.r_[0:100:2, 100 : UPDATES + 1 : 20]  # the updates whose weights are kept
_UPDATES_AT_ONCE = 50
_NOTICEABLE = 1.05  # a ratio of losses
_UNDERFITTED = 0.7  # what the weights add up to, where the best add up to nearly 1


def _loss(examples: Examples, weights: Vector) -> Vector:
    """Mean half squared loss, with nothing dropped, for each row of `weights`."""
    loss: Vector = 0.5 * ((weights @ examples.inputs.T - examples.targets) ** 2).mean(axis=-1)
    return loss


class Training(NamedTuple):
    """A row for each noted update. Not finite from where training diverged."""

    train_loss: Vector
    test_loss: Vector
    weights: Vector

    @property
    def diverged(self) -> bool:
        return not self.train_loss[-1] < 1000 * self.train_loss[0]


@dataclass(frozen=True, eq=False)
class Coadaptation(Result):
    p: float
    plain: Training
    dropout: Training

    @property
    def _neurons(self) -> dict[str, Training]:
        return {"plain": self.plain, "dropout": self.dropout}

    def finding(self) -> str:
        p = chain("p", rate(self.p))
        without, with_it = self.plain.test_loss[-1], self.dropout.test_loss[-1]
        if self.p == 0:
            return (
                f"At p = 0 the neurons are the same, so no benefit: held-out loss {rough(without)}."
            )
        if self.p == 1:
            return (
                "At p = 1 nothing is learnt, so no benefit: held-out loss stays "
                f"{rough(with_it, 3)}."
            )
        if self.dropout.diverged:
            return f"At {p} the scale 1/(1 − p) is so large that training diverges: no benefit."
        change = f"held-out loss from {rough(without, 3)} to {rough(with_it, 3)}"
        weight = self.dropout.weights[-1].sum()
        underfits = self.p > 0.5 and weight < _UNDERFITTED
        if with_it * _NOTICEABLE >= without:
            cause = "; too much is dropped to learn the signal" if underfits else ""
            amount = "no" if with_it >= without else "next to no"
            return f"At {p} dropout shows {amount} benefit here: it takes {change}{cause}."
        if underfits:
            return (
                f"At {p} dropout still cuts {change}, but drops too much: the weights add up to "
                f"{rough(weight, 2)}, where the signal needs nearly 1."
            )
        negative = [int((training.weights[-1] < 0).sum()) for training in self._neurons.values()]
        return (
            f"At {p} dropout cuts {change}; {negative[0]} of {FEATURES} weights turn negative to "
            f"cancel others without it, and {negative[1]} with it."
        )

    def table(self) -> Table:
        def row(name: str, training: Training) -> tuple[str, ...]:
            if training.diverged:
                return (name, "diverged", "", "", "")
            *losses, weights = (values[-1] for values in training)
            return (name, *map(answer, (*losses, weights.min(), weights.max())))

        header = ("neuron", "training loss", "held-out loss", "lowest w", "highest w")
        return Table(header, [row(*neuron) for neuron in self._neurons.items()])

    def fields(self) -> dict[str, Any]:
        return {
            name: {key: None if t.diverged else values[-1] for key, values in t._asdict().items()}
            for name, t in self._neurons.items()
        }

    def exhibit(self, moment: Moment) -> Exhibit:
        last = round((len(_NOTED) - 1) * moment.share)
        sound = [training for training in self._neurons.values() if not training.diverged]
        features = ChartAxis("feature", 0.5, FEATURES + 0.5, is_whole=True)
        up = axis_for("", 0, *(training.weights for training in sound), margin=0)
        curves, weights = [], []
        for name, role, marker, training in (
            ("without dropout", "drop", "■", self.plain),
            ("with dropout", "keep", "●", self.dropout),
        ):
            losses = training.test_loss[: last + 1]
            curves.append(Curve(name, role, _NOTED[: last + 1] * 1.0, losses, marker))
            bars = Bars("", role, np.arange(1.0, FEATURES + 1), training.weights[last], 0.5)
            weights.append(Chart(f"Weights {name}", features, up, [bars], width=40))
        loss = axis_for("", 0, *(training.test_loss for training in sound))
        held_out = Chart("Held-out loss", ChartAxis("update", 0, UPDATES), loss, curves, width=36)
        reached = f"update {_NOTED[last]:,} of {UPDATES:,}"
        return Exhibit([[held_out], weights], self.finding(), reached)


def noisy_copies(seed: int) -> tuple[Examples, Examples]:
    """Training and held-out rows. Each feature, and the target, is one signal plus noise."""
    radius, turn = lcg.uniforms(_DATA_DRAWS, seed).reshape(-1, 2).T
    normals = np.sqrt(-2 * np.log1p(-radius)) * np.cos(2 * np.pi * turn)  # Box–Muller
    normals = normals.reshape(-1, FEATURES + 2)
    columns = normals[:, :1] + NOISE * normals[:, 1:]
    training, held_out = np.split(columns, [TRAINING_ROWS])
    return Examples(training[:, 1:], training[:, 0]), Examples(held_out[:, 1:], held_out[:, 0])


def _activations(neuron: Setup) -> Iterator[Vector]:
    """For update after update, the features as they are and after dropout, stacked."""
    x, p = neuron.value("input"), neuron.rate()
    evaluation = forward_pass(neuron, training=False, to_output=False)
    both = np.empty((_UPDATES_AT_ONCE, 2, *x.shape))
    both[:, 0], size = x, _UPDATES_AT_ONCE * x.size
    for skip in count(_DATA_DRAWS, size):
        masks = neuron.draw_mask(size, skip, p).reshape(_UPDATES_AT_ONCE, -1)
        both[:, 1] = under_masks(evaluation, {0: masks}).reshape(-1, *x.shape)
        yield from both


def _update_of_both(neuron: Setup, activations: Vector, weights: Vector) -> list[Call]:
    """One update of `weights`, in place, on what `activations` then holds."""
    first = Update(neuron)
    model, velocity = first.model, np.zeros_like(weights)
    assert model.network is not None
    trained, bias, target = model.parameters[0], model.layers[1].bias[OLD_W], model.network.output.y
    known = {name: first.trace[name] for name in model.givens}
    known |= {
        model.layers[0].dropped.name: activations,
        trained[OLD_W].name: weights,
        # NumPy is slow to broadcast, so each neuron has its own.
        bias.name: np.full((2, TRAINING_ROWS, 1), first[bias]),
        target.name: np.full((2, TRAINING_ROWS, 1), first[target]),
        trained[OLD_V].name: velocity,
    }

    def work(values: dict[str, Any]) -> list[Vector]:
        trace = Trace(model.formulas, values)
        return [trace[trained[V].name], trace[trained[W].name]]

    return calls_for(work, known, [velocity, weights])


def coadapt(setup: Setup) -> Generator[float, None, Coadaptation]:
    """Both neurons train side by side. The masks read on in the stream that made the data."""
    training, held_out = noisy_copies(setup.seed)
    shared: dict[str, Any] = {"p": setup.rate(), "seed": setup.seed, "threshold": setup.threshold}
    neuron = Setup(input=training.inputs, target=training.targets, beta=BETA, lr=LR, **shared)
    activations, weights = np.zeros((2, TRAINING_ROWS, FEATURES)), np.zeros((2, 1, FEATURES))
    calls, coming = _update_of_both(neuron, activations, weights), _activations(neuron)
    paths = np.zeros((2, len(_NOTED), FEATURES))
    for k, updates in enumerate(np.diff(_NOTED).tolist(), 1):
        with np.errstate(all="ignore"):
            for both in islice(coming, updates):
                activations[...] = both
                for call in calls:
                    call()
        paths[:, k] = weights[:, 0]
        yield float(_NOTED[k] / UPDATES)
    with np.errstate(all="ignore"):
        neurons = [Training(_loss(training, w), _loss(held_out, w), w) for w in paths]
    return Coadaptation(neuron.p, *neurons)
