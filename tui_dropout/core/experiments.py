"""Four experiments on why dropout and momentum work. The long ones yield their progress."""

import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from tui_dropout.core import dropout, lcg, neuron
from tui_dropout.core.arrays import Mask, Vector, vector
from tui_dropout.core.momentum import RULES, Rule
from tui_dropout.core.setup import Bowl, Setup

WATCHED_ELEMENTS = 64
MOST_THINNED = 10
_DRAWS_AT_ONCE = 2**19
_UPDATES_AT_ONCE = 100


class Expectation(NamedTuple):
    setup: Setup
    passes: int
    kept_value: Vector  # each element's output in a pass that keeps it
    share_kept: Vector
    masks: Mask  # pass by pass, for the first WATCHED_ELEMENTS

    @property
    def means(self) -> Vector:
        return self.kept_value * self.share_kept

    def standard_error(self, j: int, passes: Vector) -> Vector:
        spread = abs(float(self.kept_value[j])) * math.sqrt(self.setup.p * (1 - self.setup.p))
        return spread / np.sqrt(passes)

    def running_share(self, j: int) -> Vector:
        share: Vector = self.masks[:, j].cumsum() / np.arange(1, self.passes + 1)
        return share


def expect(setup: Setup, x: Vector, passes: int) -> Generator[float, None, Expectation]:
    """Pass k takes mask k of one stream."""
    n = len(x)
    counts = np.zeros(n, np.int64)
    watched = np.empty((passes, min(n, WATCHED_ELEMENTS)), np.bool_)
    stride = max(1, _DRAWS_AT_ONCE // n)
    for done in range(0, passes, stride):
        if done:
            yield done / passes
        size = min(stride, passes - done)
        masks = setup.draw_mask(size * n, done * n).reshape(size, n)
        counts += masks.sum(axis=0, dtype=np.int32)
        watched[done : done + size] = masks[:, :WATCHED_ELEMENTS]
    kept_value = dropout.train(x, np.full(n, setup.p < 1), setup.p, setup.scaling)
    return Expectation(setup, passes, kept_value, counts / passes, watched)


class Ensemble(NamedTuple):
    setup: Setup
    masks: Mask
    probabilities: Vector
    outputs: Vector
    evaluation: float

    @property
    def mean(self) -> float:
        return math.fsum(self.probabilities * self.outputs)


def thin(setup: Setup, x: Vector, weights: Vector) -> Ensemble:
    """Every network that a mask can leave, from all kept down to all dropped."""
    n = len(x)
    masks = (np.arange(2**n)[::-1, np.newaxis] >> np.arange(n)[::-1] & 1).astype(np.bool_)
    outputs = [
        neuron.output(weights, dropout.train(x, kept, setup.p, setup.scaling), setup.bias)
        for kept in masks
    ]
    evaluation = neuron.output(weights, dropout.evaluate(x, setup.p, setup.scaling), setup.bias)
    probabilities = np.where(masks, 1 - setup.p, setup.p).prod(axis=1)
    return Ensemble(setup, masks, probabilities, np.array(outputs), evaluation)


FEATURES, TRAINING_ROWS, HELD_OUT_ROWS, NOISE = 16, 20, 1000, 0.5
COADAPT_UPDATES, COADAPT_LR, COADAPT_BETA = 2000, 0.005, 0.9
_DATA_DRAWS = 2 * (TRAINING_ROWS + HELD_OUT_ROWS) * (FEATURES + 2)


class Rows(NamedTuple):
    features: Vector
    targets: Vector

    def loss(self, weights: Vector) -> Vector:
        """Mean half squared loss, with nothing dropped, for each row of `weights`."""
        loss: Vector = 0.5 * ((weights @ self.features.T - self.targets) ** 2).mean(axis=-1)
        return loss


class Training(NamedTuple):
    """A row for each of `Coadaptation.updates`. Not finite from where training diverged."""

    weights: Vector
    train_loss: Vector
    test_loss: Vector

    @property
    def diverged(self) -> bool:
        return not self.train_loss[-1] < 1000 * self.train_loss[0]


class Coadaptation(NamedTuple):
    setup: Setup
    updates: Vector
    plain: Training
    dropout: Training


def noisy_copies(seed: int) -> tuple[Rows, Rows]:
    """Training and held-out rows. Each feature, and the target, is one signal plus noise."""
    radius, turn = lcg.uniforms(_DATA_DRAWS, seed).reshape(-1, 2).T
    normals = np.sqrt(-2 * np.log1p(-radius)) * np.cos(2 * np.pi * turn)  # Box–Muller
    normals = normals.reshape(-1, FEATURES + 2)
    columns = normals[:, :1] + NOISE * normals[:, 1:]
    training, held_out = np.split(columns, [TRAINING_ROWS])
    return Rows(training[:, 1:], training[:, 0]), Rows(held_out[:, 1:], held_out[:, 0])


def coadapt(setup: Setup) -> Generator[float, None, Coadaptation]:
    """Both neurons train side by side. The masks read on in the stream that made the data."""
    training, held_out = noisy_copies(setup.seed)
    block = (_UPDATES_AT_ONCE, TRAINING_ROWS, FEATURES)
    activations = np.empty((2, *block))
    activations[0] = features = np.broadcast_to(training.features, block)
    path = np.zeros((COADAPT_UPDATES + 1, 2, FEATURES))
    velocity = np.zeros((2, FEATURES))
    for done in range(0, COADAPT_UPDATES, _UPDATES_AT_ONCE):
        skip = _DATA_DRAWS + done * training.features.size
        masks = dropout.draw_mask(features.size, setup.p, setup.seed, skip).reshape(block)
        dropout.train(features, masks, setup.p, out=activations[1])
        with np.errstate(all="ignore"):
            for k in range(done, done + _UPDATES_AT_ONCE):
                rows = activations[:, k - done]
                errors = (rows @ path[k, :, :, np.newaxis])[..., 0] - training.targets
                gradient = (errors[:, np.newaxis] @ rows)[:, 0] / TRAINING_ROWS
                path[k + 1], velocity = RULES["signed"].step(
                    path[k], velocity, gradient, COADAPT_BETA, COADAPT_LR
                )
        yield done / COADAPT_UPDATES
    updates = np.r_[0:100:2, 100 : COADAPT_UPDATES + 1 : 20]
    with np.errstate(all="ignore"):
        plain, dropped = (
            Training(weights, training.loss(weights), held_out.loss(weights))
            for weights in path[updates].swapaxes(0, 1)
        )
    return Coadaptation(setup, updates * 1.0, plain, dropped)


VALLEY, VALLEY_START = Bowl(vector(0.1, 6), vector(0)), vector(-5, 1)
_OFF_THE_MAP = 1e9


class Runner(NamedTuple):
    name: str
    path: Vector  # the start, then the weights after each update; it ends early off the map
    largest_lr: float
    stable: bool

    @property
    def losses(self) -> Vector:
        return VALLEY.losses(self.path)


class Race(NamedTuple):
    setup: Setup
    updates: int
    runners: tuple[Runner, ...]


def largest_stable_lr(rule: Rule, beta: float, curvature: float) -> float:
    """On a parabola an update is a 2×2 matrix M. It turns unstable where an eigenvalue passes −1,
    that is where det(M + I), which is linear in η, reaches 0."""

    def margin(lr: float) -> float:
        (ww, vw), (wv, vv) = rule.step(1, 0, curvature, beta, lr), rule.step(0, 1, 0, beta, lr)
        return float((ww + 1) * (vv + 1) - wv * vw)

    slope = margin(0) - margin(1)
    return margin(0) / slope if slope else math.inf


def race(setup: Setup, updates: int) -> Generator[float, None, Race]:
    entrants = [("plain", RULES["signed"], 0.0), *((r.name, r, setup.beta) for r in RULES.values())]
    runners = []
    for position, (name, rule, beta) in enumerate(entrants):
        largest = largest_stable_lr(rule, beta, 2 * float(VALLEY.a.max()))
        stable = setup.lr < largest * (1 - 1e-12)
        path, velocity = np.empty((updates + 1, 2)), np.zeros(2)
        path[0] = weights = VALLEY_START
        for done in range(1, updates + 1):
            with np.errstate(all="ignore"):
                gradient = VALLEY.gradient(weights)
                weights, velocity = rule.step(weights, velocity, gradient, beta, setup.lr)
            if not stable and not abs(weights).max() < _OFF_THE_MAP:
                path = path[:done]
                break
            path[done] = weights
            if done % (5 * _UPDATES_AT_ONCE) == 0:
                yield (position + done / updates) / len(entrants)
        runners.append(Runner(name, path, largest, stable))
    return Race(setup, updates, tuple(runners))
