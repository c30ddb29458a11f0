"""A problem's settings, and the draws and masks that follow from them."""

from typing import Literal, NamedTuple

from tui_dropout.core import dropout, lcg
from tui_dropout.core.arrays import Mask, Vector, vector
from tui_dropout.core.momentum import RULES, Rule


class Bowl(NamedTuple):
    """The loss Σ aⱼ(wⱼ − cⱼ)²."""

    a: Vector
    c: Vector

    def loss(self, weights: Vector) -> float:
        return float((self.a * (weights - self.c) ** 2).sum())

    def gradient(self, weights: Vector) -> Vector:
        return 2 * self.a * (weights - self.c)


class Setup(NamedTuple):
    """`draws`, `mask` and `gradient` are None unless the problem gives them."""

    input: "Vector | None" = None
    p: float = 0.5
    seed: int = 0
    scaling: dropout.Scaling = "inverted"
    weights: Vector = vector(0.1)
    velocity: Vector = vector(0)
    bias: float = 0.0
    target: float = 1.0
    beta: float = 0.9
    lr: float = 0.1
    rule: Rule = RULES["signed"]
    loss: Literal["half", "squared"] | Bowl = "half"
    draws: "Vector | None" = None
    mask: "Mask | None" = None
    gradient: "Vector | None" = None

    @property
    def q(self) -> float:
        return dropout.complement(self.p)

    @property
    def uses_neuron(self) -> bool:
        """Whether an update's gradient comes from the input, through dropout."""
        return self.gradient is None and not isinstance(self.loss, Bowl)

    @property
    def size(self) -> int:
        """How many weights an update has; 0 while the input that it needs is missing."""
        if self.gradient is not None:
            return len(self.gradient)
        if isinstance(self.loss, Bowl):
            return max(map(len, (*self.loss, self.weights, self.velocity)))
        return 0 if self.input is None else len(self.input)

    def take_draws(self, n: int, skip: int = 0) -> Vector:
        if self.draws is not None:
            return self.draws[skip : skip + n]
        return lcg.uniforms(n, self.seed, skip)

    def take_mask(self, n: int, number: int = 1) -> Mask:
        """Mask `number` of one stream: it takes draws (number − 1)n + 1 to number × n."""
        if self.mask is not None:
            return self.mask
        skip = (number - 1) * n
        if self.draws is not None:
            return dropout.keeps(self.take_draws(n, skip), self.p)
        return dropout.draw_mask(n, self.p, self.seed, skip)
