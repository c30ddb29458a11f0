"""A way of working a problem, stage by stage. The right way is the core's."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tui_dropout.core import dropout, lcg, neuron
from tui_dropout.core.arrays import Mask, Vector
from tui_dropout.core.neuron import Recipe, Start, Update
from tui_dropout.core.setup import Setup

Values: TypeAlias = "np.ndarray[Any, Any]"
UPDATE_STAGES = ("activations", "output", "error", "gradient", "velocity", "weights")


class Question(NamedTuple):
    """`quantity` is state, draws, mask, train, eval, backward, or one of UPDATE_STAGES."""

    quantity: str
    update: int = 0  # how many updates after the problem's start


# Answers taken as they were given, in place of the stages that would make them.
Known = Mapping[Question, Values]


class Method(NamedTuple):
    """A mistake is the right method with a stage replaced."""

    states: Callable[[int, int, int], Values] = lcg.states  # (n, seed, skip)
    uniform: Callable[[Values], Vector] = lcg.to_uniform
    keeps: Callable[[Vector, float], Mask] = dropout.keeps
    train: Callable[[Vector, Mask, Setup], Vector] = lambda x, kept, setup: dropout.train(
        x, kept, setup.p, setup.scaling
    )
    evaluate: Callable[[Vector, Mask, Setup], Vector] = lambda x, _, setup: dropout.evaluate(
        x, setup.p, setup.scaling
    )
    output: Callable[[Update], float] = neuron.CORRECT.output
    error: Callable[[Update], float] = neuron.CORRECT.error
    gradient: Callable[[Update], Vector] = neuron.CORRECT.gradient
    velocity: Callable[[Update], Vector] = neuron.CORRECT.velocity
    weights: Callable[[Update], Vector] = neuron.CORRECT.weights

    def draws(self, setup: Setup, n: int, skip: int = 0) -> Vector:
        if setup.draws is not None:
            return setup.take_draws(n, skip)
        return self.uniform(self.states(n, setup.seed, skip))

    def mask(self, setup: Setup, n: int, skip: int = 0) -> Mask:
        return self.keeps(self.draws(setup, n, skip), setup.p) if setup.mask is None else setup.mask

    def recipe(self) -> Recipe:
        return Recipe(
            lambda u: self.mask(u.setup, len(u.input), (u.number - 1) * len(u.input)),
            lambda u: self.train(u.input, u.mask, u.setup),
            *self[-5:],
        )


RIGHT = Method()


class Problem(NamedTuple):
    """`x` is what goes through the mask outside an update: the input, or an upstream gradient."""

    setup: Setup
    n: int
    x: "Vector | None" = None
    start: Start | None = None
    skip: int = 0  # draws used up before this problem's own

    def update(self, offset: int, method: Method = RIGHT, known: Known | None = None) -> Update:
        """Only the update asked about is worked by `method`: the earlier ones were answered."""
        start = self.update(offset - 1, RIGHT, known).next_start if offset else self.start
        assert start is not None
        answers = {
            question.quantity: _constant(values, question.quantity in ("output", "error"))
            for question, values in (known or {}).items()
            if question.update == offset
        }
        return Update(self.setup, start, method.recipe()._replace(**answers))

    def draws_before(self, question: Question) -> int:
        """Updates read on in one stream, so a later one starts further along it."""
        if self.start is None:
            return self.skip
        return (self.start.number - 1 + question.update) * self.n

    def solve(
        self, question: Question, method: Method = RIGHT, known: Known | None = None
    ) -> Values:
        setup, n, quantity = self.setup, self.n, question.quantity
        with np.errstate(all="ignore"):
            if quantity in UPDATE_STAGES:
                return np.atleast_1d(getattr(self.update(question.update, method, known), quantity))
            if quantity == "state":
                return method.states(n, setup.seed, self.skip).astype(np.int64)
            if quantity == "draws":
                return method.draws(setup, n, self.skip)
            kept = method.mask(setup, n, self.skip)
            if quantity == "mask":
                return kept
            assert self.x is not None
            return (method.evaluate if quantity == "eval" else method.train)(self.x, kept, setup)

    def stages(self, quantity: str) -> tuple[str, ...]:
        """The stages of a method on which a quantity depends, in order."""
        setup = self.setup
        drawing = () if setup.draws is not None else ("states", "uniform")
        masking = () if setup.mask is not None else (*drawing, "keeps")
        training = (*masking, "train")
        if quantity not in UPDATE_STAGES:
            simple = {"state": ("states",), "draws": drawing, "mask": masking}
            return {**simple, "eval": ("evaluate",)}.get(quantity, training)
        through = UPDATE_STAGES[1 : UPDATE_STAGES.index(quantity) + 1]
        if setup.uses_neuron:
            return (*training, *through)
        return through[2 if setup.gradient is None else 3 :]


def _constant(values: Values, is_single: bool) -> Callable[[Update], Any]:
    return lambda _: float(values[0]) if is_single else values
