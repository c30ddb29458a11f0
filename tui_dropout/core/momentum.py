"""The five momentum rules."""

from collections.abc import Callable
from typing import Any, NamedTuple

# (v, g, β, η) to a value. A rule serves floats and arrays alike.
Formula = Callable[[Any, Any, float, float], Any]


class Rule(NamedTuple):
    name: str
    used_by: str
    velocity_formula: str
    weights_formula: str
    velocity: Formula
    move: Formula  # what is added to the weights, given the new velocity

    def step(self, w: Any, v: Any, g: Any, beta: float, lr: float) -> tuple[Any, Any]:
        """The new weights and the new velocity."""
        v = self.velocity(v, g, beta, lr)
        return w + self.move(v, g, beta, lr), v

    def split_move(self, v: float, g: float, beta: float, lr: float) -> tuple[float, float]:
        """The part of a move owed to the old velocity, and the part owed to the gradient."""
        return self.step(0.0, v, 0.0, beta, lr)[0], self.step(0.0, 0.0, g, beta, lr)[0]


def _downhill(v: Any, g: Any, beta: float, lr: float) -> Any:
    return beta * v - lr * g


RULES = {
    rule.name: rule
    for rule in (
        Rule(
            "signed",
            "Keras, CS231n",
            "βv − ηg",
            "w + v",
            velocity=_downhill,
            move=lambda v, g, beta, lr: v,
        ),
        Rule(
            "nesterov",
            "Keras with Nesterov",
            "βv − ηg",
            "w + βv − ηg",
            velocity=_downhill,
            move=_downhill,
        ),
        Rule(
            "pytorch",
            "PyTorch, TensorFlow 1, optax",
            "βv + g",
            "w − ηv",
            velocity=lambda v, g, beta, lr: beta * v + g,
            move=lambda v, g, beta, lr: -lr * v,
        ),
        Rule(
            "ema",
            "Andrew Ng's course",
            "βv + (1 − β)g",
            "w − ηv",
            velocity=lambda v, g, beta, lr: beta * v + (1 - beta) * g,
            move=lambda v, g, beta, lr: -lr * v,
        ),
        Rule(
            "subtractive",
            "many textbooks",
            "βv + ηg",
            "w − v",
            velocity=lambda v, g, beta, lr: beta * v + lr * g,
            move=lambda v, g, beta, lr: -v,
        ),
    )
}
