"""From a session to the rows of each pane."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from textual.geometry import Region

from tui_dropout.ui.arrangement import Places, arrange, transcript_height
from tui_dropout.ui.panels import chrome, generator, inputs, mask, momentum, palette
from tui_dropout.ui.rows import Body, Row, boxed
from tui_dropout.ui.scene import Scene
from tui_dropout.ui.session import Session

if TYPE_CHECKING:
    from tui_dropout.ui.charts import Chart

_SIMULATOR: dict[str, Callable[[Scene, int, int], Body]] = {
    "inputs": inputs.draw,
    "generator": generator.draw,
    "mask": mask.draw,
    "momentum": momentum.draw,
}
PANES = (
    *("header", *_SIMULATOR, "problem", "solution", "progress", "lab"),
    *("help", "palette", "transcript", "bar", "footer"),
)
TYPING_PANES = ("bar", "footer")
_LEAST_BOX = (12, 3)


class Painting(NamedTuple):
    rows: list[Row]
    plots: "list[tuple[Region, Chart]] | None" = None  # on the screen


def _make_room_for_answer(session: Session, width: int, height: int) -> None:
    """An answer too long for the transcript opens it, at that answer's first line."""
    entry, view = session.new_answer, session.view
    if entry is None:
        return
    session.new_answer = None
    if view.zoomed_for_answer or view.zoom in ("help", "palette"):
        view.zoom, view.zoomed_for_answer = None, False
    is_long = entry.body_height(max(width - 2, 6)) > transcript_height(height)
    if is_long and view.zoom != "transcript" and view.focus == "bar" and entry.is_reading:
        view.zoom, view.zoomed_for_answer = "transcript", True
    if view.zoom == "transcript":
        room = arrange(session.scene, width, height, 0).get("transcript", Region()).height - 2
        session.transcript.scroll = max(0, len(entry.rows(max(width - 4, 6))) - room)


def places_for(session: Session, width: int, height: int) -> Places:
    _make_room_for_answer(session, width, height)
    is_lab = session.view.name == "lab"
    messages = session.transcript.last_rows(max(width - 2, 6), 8, fenced=True) if is_lab else []
    return arrange(session.scene, width, height, len(messages))


def paint(session: Session, pane: str, region: Region, key_places: list[str]) -> Painting:
    width, height = region.size
    match pane:
        case "header":
            return Painting([chrome.header(session, width)])
        case "bar":
            return Painting([chrome.bar(session, width)])
        case "footer":
            return Painting(chrome.footer(session, key_places, width))
        case "transcript":
            return Painting(chrome.transcript(session, width, height))
    if width < _LEAST_BOX[0] or height < _LEAST_BOX[1]:
        return Painting([])
    room, plots = (width - 4, height - 2), None
    if pane == "help":
        body = chrome.help_page(session, *room)
    elif pane == "palette":
        body = palette.draw(session.bar.text, session.view.palette_row, *room)
    elif pane == "lab":
        from tui_dropout.ui.panels import lab

        body, within = lab.page(session.scene, *room)
        plots = [(place.translate((region.x + 2, region.y + 1)), chart) for place, chart in within]
    else:
        draw = _SIMULATOR.get(pane) or getattr(
            import_module("tui_dropout.ui.panels.practice"), pane
        )
        body = draw(session.scene, *room)
    return Painting(boxed(body, width, height, session.view.focus == pane), plots)
