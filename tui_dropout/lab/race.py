"""RACE: plain descent and each rule go down one loss, from rest, at the same η."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from operator import lt
from typing import Any

import numpy as np

from tui_dropout.core.arrays import Numbers, Vector, vector
from tui_dropout.core.losses import Bowl, Formula
from tui_dropout.core.model import model_of
from tui_dropout.core.rules import RULES, W
from tui_dropout.core.setup import Setup
from tui_dropout.explain.document import Table
from tui_dropout.explain.notation import written
from tui_dropout.lab.charts import (
    Band,
    Chart,
    ChartAxis,
    Curve,
    Exhibit,
    Points,
    Shading,
    axis_for,
)
from tui_dropout.lab.experiment import Experiment, Moment, Result, digits_for
from tui_dropout.lab.runners import Runner, losses_at, run
from tui_dropout.text.equations import chain, given, indexed, rate, rough
from tui_dropout.text.formatting import counted, listed
from tui_dropout.text.quoting import shortened

EXPERIMENT = Experiment(
    "why momentum?", ("BETA 0.6", "LR 0.16", "RACE 30"), ("beta", "lr"), "more rules"
)
_VALLEY, _VALLEY_START = Bowl(vector(0.1, 6), vector(0)), vector(-5, 1)
_NOTICEABLE = 1.05  # a ratio of heights above the lowest point
_MOST_POINTS, _BANDS = 400, 6
_SIMPLE = ("signed", "nesterov", "pytorch", "ema", "subtractive")
_UNLIKE = ("signed", "nesterov", "ema", "rmsprop", "adam")  # each other rule is close to one
_LOOKS = (
    ("drop", "■"),
    ("keep", "●"),
    ("right", "▲"),
    ("focus", "◆"),
    ("note", "▼"),
    ("maths", "○"),
)


def _is_adaptive(name: str) -> bool:
    return name in RULES and RULES[name].is_adaptive


@dataclass(frozen=True, eq=False)
class Race(Result):
    course: Setup
    updates: int
    runners: dict[str, Runner]

    @property
    def _start(self) -> Vector:
        start: Vector = self.runners["plain"].path[0]
        return start

    @property
    def _bottom(self) -> "Vector | None":
        loss = self.course.loss
        is_known = isinstance(loss, Bowl) and loss.k.min() > 0
        return loss.c.ravel() + 0 * self._start if isinstance(loss, Bowl) and is_known else None

    @property
    def _variables(self) -> Sequence[str]:
        if isinstance(self.course.loss, Formula):
            return self.course.loss.variables
        return [indexed("w", j) for j in range(2)] if len(self._start) > 1 else ["w"]

    @property
    def function(self) -> str:
        loss, terms = self.course.loss, []
        if isinstance(loss, Formula):
            return written(loss.expr)
        for w, k, c in np.broadcast(self._variables, *map(np.ravel, loss)):
            offset = f"({w} {'+' if c < 0 else '−'} {given(abs(c))})" if c else w
            terms.append(f"{'' if k == 1 else given(k)}{offset}²")
        return " + ".join(terms).replace("+ −", "− ")

    def _limit(self, largest: float) -> str:
        """A largest stable η, on the side of the present one that it really is."""
        return rough(largest, digits_for(lambda limit: self.course.lr < limit, largest))

    def finding(self, names: Sequence[str] = ()) -> str:
        """About plain descent and these rules: by default the present one and the simple ones."""
        own = self.course.rule.name
        names = names or [name for name in RULES if name == own or name in _SIMPLE]
        function = shortened(self.function, 60)
        start = ", ".join(given(w).text for w in self._start)
        verdict = self._verdict([self.runners[name] for name in names])
        return f"On {function} from {f'({start})' if ',' in start else start}, {verdict}."

    def _verdict(self, rivals: list[Runner]) -> str:
        course, plain = self.course, self.runners["plain"]
        lr, updates = chain("η", given(course.lr)), counted(self.updates, "update")
        stable = [runner for runner in rivals if runner.stable]
        lost = [runner.name for runner in (plain, *rivals) if not runner.stable]
        if course.lr == 0 or (not lost and all((r.path == self._start).all() for r in rivals)):
            return f"nothing moves at {lr}, so momentum shows no benefit"
        if not stable and not plain.stable:
            largest = max(runner.largest_lr or 0 for runner in (plain, *rivals))
            advice = (
                f"stay below {self._limit(largest)}"
                if largest
                else "lower it, if the loss has a lowest point"
            )
            whom = listed(lost) if len(lost) < 4 else "plain descent and momentum alike"
            return f"{lr} is unstable for {whom}: no benefit; {advice}"
        if course.beta == 0 and not any(_is_adaptive(runner.name) for runner in rivals):
            return "at β = 0 every rule of momentum is plain descent, so it shows no benefit"
        best = min(stable or [plain], key=lambda runner: float(f"{runner.losses[-1]:.9g}"))
        loss, plain_loss, first = best.losses[-1], plain.losses[-1], plain.losses[0]
        unstable = f"{lr} is unstable for {listed(lost)}" if lost else ""
        if best is plain or not plain.stable:
            which = f"of the rest {best.name} does best" if stable[1:] else f"{best.name} is stable"
            return f"{unstable}; {which}, with loss {rough(loss, 3)} after {updates}"
        digits = digits_for(lt, loss, plain_loss, least=3)
        scores = (
            f"after {updates} {best.name} ends at loss {rough(loss, digits)} and plain descent "
            f"at {rough(plain_loss, digits)}"
        )
        tail = f"; {unstable}" if lost else ""
        # Where the lowest point is not known, the lowest that any rule reached stands in for it.
        is_known = self._bottom is not None
        floor = 0 if is_known else min(r.losses.min() for r in self.runners.values() if r.stable)
        if all(self._hardly_moves(runner) for runner in (plain, *stable)):
            return f"they hardly move at {lr}: {scores}{tail}"
        if min(loss, plain_loss) >= first:
            return f"they get no lower at {lr}, so no benefit: {scores}{tail}"
        if max(loss, plain_loss) - floor < (first - floor) * (1e-13 if is_known else 1e-4):
            arrived = "arrived too" if is_known else "done as well"
            return (
                f"after {updates} plain descent has {arrived}, so a shorter race shows more{tail}"
            )
        who = best.name if _is_adaptive(best.name) else "momentum"
        if (loss - floor) * _NOTICEABLE < plain_loss - floor:
            return f"{who} wins: {scores}{tail}"
        amount = "no" if loss >= plain_loss else "next to no"
        return f"at {chain('β', rate(course.beta))} {who} shows {amount} benefit: {scores}{tail}"

    def _hardly_moves(self, runner: Runner) -> bool:
        start, bottom = self._start, self._bottom
        scale = max(abs(start).max(), 1) / 4 if bottom is None else abs(start - bottom).max()
        return bool(abs(runner.path - start).max() < scale / 4)

    def table(self) -> Table:
        def row(runner: Runner) -> tuple[str, ...]:
            largest = runner.largest_lr
            limit = (
                "–" if largest is None else "any" if math.isinf(largest) else self._limit(largest)
            )
            return runner.name, rough(runner.losses[-1]) if runner.stable else "unstable", limit

        return Table(("rule", "final loss", "stable below η"), [*map(row, self.runners.values())])

    def fields(self) -> dict[str, Any]:
        runners = self.runners.values()
        return {
            "losses": {r.name: r.losses[-1] if r.stable else None for r in runners},
            "largest_lr": {
                r.name: None if r.largest_lr == math.inf else r.largest_lr for r in runners
            },
            "function": self.function,
            "start": self._start,
        }

    def _map(self, runners: Sequence[Runner]) -> Chart:
        """The ground that the sound runners cover: the loss's curve, or its heights as shades."""
        marked = [self._start] if self._bottom is None else [self._start, self._bottom]
        sound = [r.path for r in runners if r.stable and r.losses[-1] <= r.losses[0]]
        seen = np.vstack([*marked, *(sound or [runner.path[:3] for runner in runners])])
        if self._bottom is not None:  # the far side of the valley too
            seen = np.vstack(
                [seen, self._bottom + (self._bottom - self._start) * [0.2, 1][-len(self._start) :]]
            )
        margin = 0.2 if self._bottom is None else 0.06
        x, *rest = (
            axis_for(name, seen[:, j], margin=margin) for j, name in enumerate(self._variables)
        )
        along = np.linspace(x.low, x.high, 200)
        if not rest:
            heights = losses_at(self.course, along[:, np.newaxis])
            walked = losses_at(self.course, seen)
            up = axis_for("loss", walked, np.minimum(heights, walked.max()), margin=0.15)
            return Chart(
                "",
                x,
                up,
                [Band("", "dim", along, np.full(len(along), 2 * up.low - up.high), heights)],
            )
        grid = np.stack(np.meshgrid(along, np.linspace(rest[0].high, rest[0].low, 100)), axis=-1)
        heights = losses_at(self.course, grid.reshape(-1, 2)).reshape(grid.shape[:2])
        edges = np.sort(heights, axis=None)[np.arange(1, _BANDS) ** 2 * heights.size // _BANDS**2]
        depth = 1 - np.searchsorted(edges, heights) / (_BANDS - 1)
        return Chart("", x, rest[0], [], Shading(0.4 * depth, ("dim",)))

    def _lane(self, ground: Chart, runner: Runner, shown: Numbers, look: tuple[str, str]) -> Chart:
        (role, marker), course, series = look, self.course, [*ground.series]
        x, y = np.column_stack([runner.path, runner.losses])[shown, :2].T
        is_out = (x < ground.x.low) | (x > ground.x.high) | (y < ground.y.low) | (y > ground.y.high)
        end = int(is_out.argmax()) + 2 if is_out.any() and not runner.stable else None
        if self._bottom is not None:
            across, above = np.append(self._bottom, 0)[:2, np.newaxis]
            series.append(Points("", "text", across, above, "+"))
        series.append(Curve("", role, x[:end], y[:end], marker))
        title = {
            "plain": f"Plain descent, η {rough(course.lr)}",
            "signed": f"Momentum, β {rate(course.beta)}",
        }.get(runner.name, runner.name)
        title = title if runner.stable else f"{title.partition(',')[0]} unstable"
        return ground._replace(title=f"{marker} {title}", series=series)

    def exhibit(self, moment: Moment) -> Exhibit:
        """A lane for each runner, so that no path hides another."""
        own, last = self.course.rule.name, round(self.updates * moment.share)
        others = [name for name in _UNLIKE if name != own][: moment.choice % len(_UNLIKE)]
        runners = [self.runners[name] for name in ("plain", own, *others)]
        # The valley is long, so its lanes lie one above the other.
        deep = 2 if others or self.course.loss is _VALLEY else 1
        ground = self._map(runners)._replace(width=min(76 // math.ceil(len(runners) / deep), 60))
        lanes, curves = [], []
        for runner, look in zip(runners, _LOOKS, strict=False):
            count = min(last + 1, len(runner.path))
            even = np.linspace(0, count - 1, _MOST_POINTS).round().astype(np.int64)
            shown = np.union1d(np.arange(min(count, _MOST_POINTS)), even)
            lanes.append(self._lane(ground, runner, shown, look))
            curves.append(Curve("", look[0], shown, runner.losses[shown], look[1]))
        losses = np.concatenate([r.losses if r.stable else r.losses[:3] for r in runners])
        up = axis_for("", losses)
        if self._bottom is not None and losses.max() > 100 * losses.min():
            up = ChartAxis(
                "", max(losses.min(), losses.max() * 1e-12) / 2, losses.max() * 2, is_log=True
            )
        falling = Chart("Loss", ChartAxis("update", 0, self.updates, is_whole=True), up, curves)
        columns = [lanes[k : k + deep] for k in range(0, len(lanes), deep)]
        reached = f"update {last:,} of {self.updates:,}"
        return Exhibit([*columns, [falling]], self.finding([own, *others]), reached)


def course_of(setup: Setup) -> Setup | None:
    """The user's loss and weights alone, if the loss is of one or two variables."""
    own = _valley(setup)._replace(loss=setup.loss, weights=setup.value("weights"))
    if isinstance(setup.loss, str) or model_of(own).parameters[0][W].size > 2:
        return None
    return own


def _valley(setup: Setup) -> Setup:
    shared = {name: getattr(setup, name) for name in ("rule", "beta", "beta2", "epsilon", "lr")}
    return Setup(loss=_VALLEY, weights=_VALLEY_START, **shared)


def race(setup: Setup, updates: int) -> Generator[float, None, Race]:
    course = course_of(setup) or _valley(setup)
    entrants = {"plain": course._replace(rule=RULES["signed"], beta=0.0)}
    entrants |= {name: course._replace(rule=rule) for name, rule in RULES.items()}
    runners: dict[str, Runner] = {}
    for place, (name, entrant) in enumerate(entrants.items()):
        runners[name] = yield from run(name, entrant, updates, place, len(entrants))
    return Race(course, updates, runners)
