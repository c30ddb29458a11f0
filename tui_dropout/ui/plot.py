"""A chart on textual-plot's widget. Imported when the Lab is first opened."""

from collections.abc import Sequence

import numpy as np
from textual_plot import HiResMode, PlotWidget
from textual_plot.axis_formatter import AxisFormatter

from tui_dropout.core.arrays import Vector
from tui_dropout.ui.charts import Axis, Chart, Series
from tui_dropout.ui.theme import style_of

_MARKERS = 4  # along each curve


class _Ticks(AxisFormatter):
    def __init__(self, labels: dict[float, str]) -> None:
        self.labels = labels

    def get_ticks(self, min_: float, max_: float, max_ticks: int = 8) -> list[float]:
        return list(self.labels)

    def get_labels_for_ticks(self, ticks: Sequence[float]) -> list[str]:
        return [self.labels[tick] for tick in ticks]


class Plot(PlotWidget, can_focus=False, inherit_bindings=False):
    DEFAULT_CSS = """
    Plot {
        position: absolute;
        & > .plot--axis, & > .plot--tick { color: $secondary; text-style: none; }
    }
    """

    def __init__(self) -> None:
        super().__init__(allow_pan_and_zoom=False)
        self._wanted: tuple[Chart, tuple[int, int, str]] | None = None
        self._is_ready = False

    def on_mount(self) -> None:
        self.call_next(self._draw)  # after PlotWidget's own handler, which clears the plot

    def show(self, chart: Chart, width: int, height: int, theme: str) -> None:
        look = (width, height, theme)
        if self._wanted is None or self._wanted[0] is not chart or self._wanted[1] != look:
            self._wanted = (chart, look)
            if self._is_ready:
                self._draw()

    def _draw(self) -> None:
        self._is_ready = True
        if self._wanted is None:
            return
        chart, (width, height, theme) = self._wanted
        # The plot's frame takes two cells each way, and the numbers under it a row.
        up, up_labels = chart.y.ruled(height - 3, 2 + height // 16)
        margin = max(map(len, up_labels.values()), default=0) + 1
        longest = max(map(len, chart.x.ruled(8, 2)[1].values()), default=0) + 1
        cells = max(width - margin - 2, 8)
        across, across_labels = chart.x.ruled(cells, max(longest + 1, 6), longest // 2)
        chart = chart._replace(x=across, y=up)
        if margin != self.margin_left:
            # PlotWidget sizes its canvases only when it is itself laid out again.
            self.call_after_refresh(self.refresh, layout=True)
        self.clear()
        self.margin_top, self.margin_bottom, self.margin_left = 0, 1, margin
        self.set_x_formatter(_Ticks(across_labels))
        self.set_y_formatter(_Ticks(up_labels))
        self.set_xlimits(chart.x.low, chart.x.high)
        self.set_ylimits(chart.y.low, chart.y.high)
        looks = [str(style_of(theme, series.role)) for series in chart.series]
        for series, look in zip(chart.series, looks, strict=True):
            if series.joined:
                x, y = _near(series.x, chart.x), _near(series.y, chart.y)
                self.plot(x, y, look, HiResMode.BRAILLE)
        for position, (series, look) in enumerate(zip(chart.series, looks, strict=True)):
            if series.marker:
                marked = _marked(series, chart, position / len(looks))
                self.scatter(series.x[marked], series.y[marked], series.marker, look)


def _near(values: Vector, axis: Axis) -> Vector:
    """Far enough off the plot to keep a line's direction, near enough not to overflow."""
    reach = (axis.high - axis.low) * 1000
    near: Vector = np.clip(values, axis.low - reach, axis.high + reach)
    return near


def _marked(series: Series, chart: Chart, stagger: float) -> "np.ndarray":
    """A few points along a curve, and its end; each curve's fall at other places."""
    x, y = series.x, series.y
    inside = (x >= chart.x.low) & (x <= chart.x.high) & (y >= chart.y.low) & (y <= chart.y.high)
    places = np.flatnonzero(inside)
    if not series.joined or not len(places):
        return places
    wanted = chart.x.low + (np.arange(_MARKERS) + stagger) / _MARKERS * (chart.x.high - chart.x.low)
    nearest = np.abs(x[places] - wanted[:, np.newaxis]).argmin(axis=1)
    return places[[*nearest, -1]]
