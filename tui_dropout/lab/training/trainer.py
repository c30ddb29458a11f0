"""A network trained batch after batch by the stepper's own steps and draws."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tui_dropout.core import dropout, lcg
from tui_dropout.core.arrays import Numbers
from tui_dropout.core.givens import given
from tui_dropout.core.model import Model, network_model
from tui_dropout.core.network import Network, Outline
from tui_dropout.core.rules import AHEAD, CARRIED, OLD_S, OLD_V, OLD_W, TIME, G
from tui_dropout.core.setup import Setup
from tui_dropout.core.steps import Trace, formulas_of
from tui_dropout.lab.training.in_place import Call, calls_for

# A dead unit's velocity fades into the subnormal numbers, on which many processors crawl.
_FADED, _UPDATES_BETWEEN_SWEEPS = 1e-30, 64


class Trainer:
    """`outline` has the rows of a whole batch."""

    @np.errstate(over="ignore")
    def __init__(self, setup: Setup, outline: Outline, dtype: type = np.float32) -> None:
        self.setup, self.outline, self.updates = setup, outline, 0
        model = self._model(outline.rows)
        self.network = network = Network(outline._replace(rows=1))
        self._inputs: Numbers = np.zeros((outline.rows, outline.inputs), dtype)
        self._targets: Numbers = np.zeros((outline.rows, outline.layers[-1].units), dtype)
        self._states = lcg.states(outline.draws, setup.seed)
        self._time = np.zeros(1)
        # The settings, and the weights and biases as they stand.
        self.values: dict[str, Any] = {u.rate.name: setup.rate(u.number) for u in network.layers}
        for name, symbol in model.givens.items():
            if symbol.role not in ("input", "target", "mask", "time"):
                value = given(setup, model, 1, name)
                self.values[name] = np.array(value, dtype) if np.ndim(value) else value
        # The parameters lie end to end, so that the rule is worked once for them all.
        ends = np.cumsum([parameter[G].size for parameter in model.parameters])
        self._flat: dict[str, Numbers] = {}
        for symbol in {OLD_W, G} | {OLD_V, OLD_S, AHEAD} & {*setup.rule.symbols, *setup.rule.steps}:
            flat = self._flat[symbol.name] = np.zeros(ends[-1], dtype)
            for parameter, part in zip(model.parameters, np.split(flat, ends[:-1]), strict=True):
                own = parameter[symbol]
                view = part.reshape(own.shape)
                view[:] = self.values.get(own.name, 0)
                self.values[own.name] = view
        self._plans: dict[int, list[Call]] = {}
        self._passes = {}
        for training in (False, True):
            steps = [
                s for stage in Network(network.outline, training).forward() for s in stage.steps
            ]
            self._passes[training] = formulas_of([*steps, *network.scoring(str(setup.loss))])

    def _model(self, rows: int) -> Model:
        setup, outline = self.setup, self.outline._replace(rows=rows)
        return network_model(outline, str(setup.loss), setup.learnt, setup.rule, setup.decay != 0)

    def masks(self, states: Numbers, rows: int) -> dict[str, Numbers]:
        """What the generator's states decide for a batch, by each mask's name."""
        setup, outline, masks = self.setup, self.outline._replace(rows=rows), {}
        for k in outline.dropped:
            draws, bound = (
                outline.draws_of(k),
                dropout.lowest_kept_state(setup.bound(setup.rate(k))),
            )
            own = states[draws.start : draws.stop].reshape(rows, -1)
            masks[self.network.layers[k].mask.name] = setup.keeps(own, bound)
        return masks

    def _plan(self, rows: int) -> list[Call]:
        """One update's calls."""
        model, rule, flat, network = self._model(rows), self.setup.rule, self._flat, self.network
        gradients = [parameter[G].name for parameter in model.parameters]
        carried = {new.name: flat[old.name] for new, old in CARRIED.items() if new in rule.steps}
        of_rule = formulas_of(rule.steps.values())

        def by_rule(results: dict[str, Numbers]) -> list[Call]:
            def work(values: dict[str, Any]) -> list[Numbers]:
                trace = Trace(of_rule, values)
                return [trace[name] for name in results]

            known = {**self.values, **flat, TIME.name: self._time}
            known.pop(AHEAD.name, None)
            return calls_for(work, known, list(results.values()))

        def backpropagate(values: dict[str, Any]) -> list[Numbers]:
            trace = Trace(model.formulas, values | self.masks(values["states"], rows))
            return [trace[name] for name in gradients]

        known = {name: value for name, value in self.values.items() if name not in gradients}
        known |= {
            "states": self._states,
            network.layers[0].a.name: self._inputs[:rows],
            network.output.y.name: self._targets[:rows],
        }
        calls = by_rule({AHEAD.name: flat[AHEAD.name]}) if rule.looks_ahead else []
        calls += calls_for(backpropagate, known, [self.values[name] for name in gradients])
        calls += by_rule(carried)
        if draws := self.outline._replace(rows=rows).draws:
            a, c = (np.array(each, np.uint32) for each in lcg.jump(draws))
            calls += calls_for(lambda v: [v["s"] * a + c], {"s": self._states}, [self._states])
        return calls

    @np.errstate(all="ignore")
    def learn(self, inputs: Numbers, targets: Numbers, order: Numbers) -> None:
        """An update for each batch of the rows in `order`. The last batch may be short."""
        for start in range(0, len(order), self.outline.rows):
            batch = order[start : start + self.outline.rows]
            if (rows := len(batch)) not in self._plans:
                self._plans[rows] = self._plan(rows)
            inputs.take(batch, 0, self._inputs[:rows], "clip")
            targets.take(batch, 0, self._targets[:rows], "clip")
            self._time[0] = self.setup.time + self.updates
            for call in self._plans[rows]:
                call()
            self.updates += 1
            if self.updates % _UPDATES_BETWEEN_SWEEPS == 0:
                for name in self._flat.keys() & {OLD_V.name, OLD_S.name}:
                    self._flat[name] *= np.abs(self._flat[name]) > _FADED

    @property
    def weights(self) -> dict[str, Numbers]:
        """A copy of the weights and biases as they stand."""
        names = (p[OLD_W].name for u in self.network.layers[1:] for p in (u.weights, u.bias))
        return {name: self.values[name].copy() for name in names}

    @property
    def next_masks(self) -> dict[str, Numbers]:
        return self.masks(self._states, self.outline.rows)

    @np.errstate(all="ignore")
    def predict(
        self, inputs: Numbers, targets: Any = 0, known: Mapping[str, Any] = {}
    ) -> tuple[Numbers, Numbers]:
        """Each row's outputs and loss. In training if `known` has masks; it may have weights."""
        network = self.network
        training = any(units.mask.name in known for units in network.layers)
        rows = {network.layers[0].a.name: inputs, network.output.y.name: targets}
        trace = Trace(self._passes[training], {**self.values, **known, **rows})
        return trace[network.output.o.name], trace[network.loss.name]
