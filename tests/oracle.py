"""The contract's mathematics in plain Python, sharing nothing with the product."""

from dataclasses import dataclass, field

RULES = ("signed", "nesterov", "pytorch", "ema", "subtractive")
A, C, M = 1664525, 1013904223, 2**32


def states(n, seed):
    state, found = seed % M, []
    for _ in range(n):
        state = (state * A + C) % M
        found.append(state)
    return found


def state_of_draw(k, seed):
    """By the geometric series, which is not how the product jumps."""
    k %= M
    series = (pow(A, k, M * (A - 1)) - 1) // (A - 1)
    return (pow(A, k, M) * seed + C * series) % M


def uniforms(n, seed):
    return [(state >> 8) / 2**24 for state in states(n, seed)]


def mask(n, p, seed):
    return [0 if u < p else 1 for u in uniforms(n, seed)]


def masks(n, p, seed):
    """Successive masks from one stream."""
    while True:
        yield mask(n, p, seed)
        seed = states(n, seed)[-1]


def train(x, kept, p, scaling="inverted"):
    divisor = 1 - p if scaling == "inverted" else 1
    return [value / divisor if keep else 0.0 for value, keep in zip(x, kept, strict=True)]


def evaluate(x, p, scaling="inverted"):
    return list(x) if scaling == "inverted" else [value * (1 - p) for value in x]


def move(w, v, g, beta, lr, rule):
    """One weight's new (w, v)."""
    if rule == "signed":
        v = beta * v - lr * g
        return w + v, v
    if rule == "nesterov":
        v = beta * v - lr * g
        return w + beta * v - lr * g, v
    if rule == "pytorch":
        v = beta * v + g
        return w - lr * v, v
    if rule == "ema":
        v = beta * v + (1 - beta) * g
        return w - lr * v, v
    assert rule == "subtractive"
    v = beta * v + lr * g
    return w - v, v


def momentum(weights, velocity, gradient, beta, lr, rule="signed"):
    moved = [move(*wvg, beta, lr, rule) for wvg in zip(weights, velocity, gradient, strict=True)]
    return [w for w, _ in moved], [v for _, v in moved]


@dataclass
class Neuron:
    """Change a field between updates as a setting would."""

    x: list
    weights: list
    velocity: list
    p: float = 0.5
    seed: int = 0
    bias: float = 0.0
    target: float = 1.0
    beta: float = 0.9
    lr: float = 0.1
    rule: str = "signed"
    scaling: str = "inverted"
    loss: str = "half"
    curvature: list = field(default_factory=list)
    centre: list = field(default_factory=list)
    fixed_mask: list | None = None
    done: int = 0

    def update(self):
        n, seen = len(self.weights), {}
        if self.loss == "quadratic":
            terms = list(zip(self.curvature, self.weights, self.centre, strict=True))
            seen["loss"] = sum(a * (w - c) ** 2 for a, w, c in terms)
            seen["gradient"] = [2 * a * (w - c) for a, w, c in terms]
        else:
            kept = self.fixed_mask or mask(n, self.p, state_of_draw(self.done * n, self.seed))
            active = train(self.x, kept, self.p, self.scaling)
            output = sum(w * a for w, a in zip(self.weights, active, strict=True)) + self.bias
            error = output - self.target
            factor = 1 if self.loss == "half" else 2
            seen = {"mask": kept, "activations": active, "output": output, "error": error}
            seen["loss"] = factor * error * error / 2
            seen["gradient"] = [factor * error * a for a in active]
        self.weights, self.velocity = momentum(
            self.weights, self.velocity, seen["gradient"], self.beta, self.lr, self.rule
        )
        self.done += 1
        return {**seen, "values": self.weights, "velocity": self.velocity}


def race(updates, beta, lr, rule):
    """The final loss on 0.1w₁² + 6w₂² from (−5, 1)."""
    if rule == "plain":
        beta, rule = 0, "signed"
    w, v = [-5.0, 1.0], [0.0, 0.0]
    for _ in range(updates):
        w, v = momentum(w, v, [0.2 * w[0], 12 * w[1]], beta, lr, rule)
    return 0.1 * w[0] * w[0] + 6 * w[1] * w[1]
