"""Random problems, as commands and as the oracle takes them."""

import pytest

from tests import oracle
from tests.support import replies
from tui_dropout.text.refusal import Refusal


def spelt(values):
    return " ".join(map(repr, values))


def problem(rng, number=None, most=5):
    """`number` makes each number that can have any size."""
    number = number or (lambda: rng.randint(-20, 20) / 10)
    n = rng.randint(1, most)
    x, w, v, a, c = ([number() for _ in range(n)] for _ in range(5))
    neuron = oracle.Neuron(x, w, v, curvature=a, centre=c, bias=number(), target=number())
    neuron.p, neuron.seed = rng.choice([0, 0.1, 0.2, 1 / 3, 0.5, 0.75, 1]), rng.getrandbits(34)
    neuron.beta, neuron.lr = rng.choice([0, 0.5, 0.9, 1]), rng.choice([0, 0.001, 0.01, 0.1])
    neuron.rule, neuron.scaling = rng.choice(oracle.RULES), rng.choice(["inverted", "classic"])
    neuron.loss = rng.choice(["half", "half", "squared", "quadratic"])
    lines = [f"INPUT {spelt(x)}", f"WEIGHTS {spelt(w)}", f"VELOCITY {spelt(v)}"]
    for name in ("p", "seed", "bias", "target", "beta", "lr", "rule", "scaling"):
        lines.append(f"{name} {getattr(neuron, name)}")
    bowl = f" {spelt(a)} AT {spelt(c)}" if neuron.loss == "quadratic" else ""
    lines.append(f"LOSS {neuron.loss}{bowl}")
    if 0 < neuron.p < 1 and rng.random() < 0.2:
        neuron.fixed_mask = [rng.randint(0, 1) for _ in x]
        lines.append(f"MASK {spelt(neuron.fixed_mask)}")
    rng.shuffle(lines)
    return "\n".join(lines), neuron


def refusal(script, interpreter=None):
    with pytest.raises(Refusal) as caught:
        replies(script, interpreter)
    return str(caught.value)
