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
        return float(self.losses(weights))

    def losses(self, weights: Vector) -> Vector:
        """For each row of weights."""
        offset = weights - self.c  # squared on its own, it could underflow where the loss does not
        losses: Vector = (self.a * offset * offset).sum(axis=-1)
        return losses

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

    def having(self, field: str, value: object) -> "Setup":
        """`_replace` for one field, in a third of the time."""
        values: list[object] = list(self)
        values[_POSITIONS[field]] = value
        return tuple.__new__(Setup, values)

    @property
    def values(self) -> tuple[object, ...]:
        """Every setting, and a quadratic loss's two vectors."""
        return (*self, *(self.loss if isinstance(self.loss, Bowl) else ()))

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
        if skip + n <= lcg.OPENING:
            return lcg.opening(self.seed)[skip : skip + n]
        return lcg.uniforms(n, self.seed, skip)

    def take_mask(self, n: int, number: int = 1) -> Mask:
        """Mask `number` of one stream: it takes draws (number − 1)n + 1 to number × n."""
        return self.draw_mask(n, (number - 1) * n) if self.mask is None else self.mask

    def draw_mask(self, n: int, skip: int) -> Mask:
        """What the draws decide, whether or not the mask is fixed."""
        if self.draws is not None or skip + n <= lcg.OPENING:
            return dropout.keeps(self.take_draws(n, skip), self.p)
        return dropout.draw_mask(n, self.p, self.seed, skip)


_POSITIONS = {field: position for position, field in enumerate(Setup._fields)}
