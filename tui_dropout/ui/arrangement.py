"""Where each pane goes, for any size of terminal."""

from textual.geometry import Region

from tui_dropout.ui.rows import wrap
from tui_dropout.ui.scene import Scene
from tui_dropout.ui.view import COVERS, SIMULATOR_PANELS

Places = dict[str, Region]

_TWO_COLUMNS = 72  # the least width for panels side by side
_TWO_ROWS = 16  # the least height for one above another
_PANELS_AT_80_BY_24 = 18


def _split_down(region: Region, top: int) -> tuple[Region, Region]:
    x, y, width, height = region
    return Region(x, y, width, top), Region(x, y + top, width, height - top)


def _split_across(region: Region, left: int) -> tuple[Region, Region]:
    x, y, width, height = region
    return Region(x, y, left, height), Region(x + left, y, width - left, height)


def _simulator(scene: Scene, body: Region) -> Places:
    """With less room, the panel last used stays, and its neighbour if that fits."""
    position = SIMULATOR_PANELS.index(scene.view.latest_panel)
    pair = SIMULATOR_PANELS[position // 2 * 2 :][:2]
    rows = _split_down(body, body.height // 2)
    if body.width < _TWO_COLUMNS:
        is_tall = body.height >= _TWO_ROWS
        return dict(zip(pair, rows, strict=True)) if is_tall else {SIMULATOR_PANELS[position]: body}
    left = min(body.width * 2 // 5, 32 + (body.width - 80) // 3 if body.width > 100 else body.width)
    if body.height < _TWO_ROWS:
        return dict(zip(pair, _split_across(body, left), strict=True))
    cells = [cell for row in rows for cell in _split_across(row, left)]
    return dict(zip(SIMULATOR_PANELS, cells, strict=True))


def _practice(scene: Scene, body: Region) -> Places:
    from tui_dropout.ui.panels.practice import problem_rows

    needed = len(problem_rows(scene.state.drill, max(body.width - 4, 4))) + 2
    if body.height < 7:
        return {"problem" if scene.view.focus == "bar" else scene.view.focus: body}
    top, rest = _split_down(body, min(needed, body.height - 3))
    if body.width < _TWO_COLUMNS:
        return {"problem": top, "progress" if scene.view.focus == "progress" else "solution": rest}
    solution, progress = _split_across(rest, rest.width - max(28, min(rest.width // 3, 44)))
    return {"problem": top, "solution": solution, "progress": progress}


def transcript_height(height: int) -> int:
    spare = height - 3 - _PANELS_AT_80_BY_24
    return 3 + (spare - 3) // 4 if spare >= 3 else 1 + (height >= 14)


def arrange(scene: Scene, width: int, height: int, transcript_rows: int) -> Places:
    """`transcript_rows` is how many the Lab, which needs its room, should spare for messages."""
    view = scene.view
    foot = min(len(wrap(view.caption, max(width - 2, 4))), 3) if height >= 8 else 1
    head = int(height >= 10)
    header, rest = _split_down(Region(0, 0, width, height), head)
    body, rest = _split_down(rest, max(rest.height - foot - 1, 0))
    bar, footer = _split_down(rest, min(1, rest.height))
    places = {"header": header, "bar": bar, "footer": footer}
    if view.zoom in COVERS:
        places[view.zoom] = body
    else:
        lines = transcript_height(height - foot + 1)
        lines = min(lines, transcript_rows) if view.name == "lab" else lines
        body, places["transcript"] = _split_down(body, max(body.height - lines, 0))
        if view.name == "lab":
            places["lab"] = body
        elif view.name == "practice":
            places |= _practice(scene, body)
        else:
            places |= {view.zoom: body} if view.zoom else _simulator(scene, body)
    return {name: region for name, region in places.items() if region.area}
