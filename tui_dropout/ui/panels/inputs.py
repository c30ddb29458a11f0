"""The settings, edited in place."""

from tui_dropout.ui import fields
from tui_dropout.ui.fields import FIELDS, FIXABLE
from tui_dropout.ui.rows import Body, Row, Span, clipped, fitted, paragraph, width_of, window
from tui_dropout.ui.scene import Scene

Grid = tuple[tuple[str, ...], ...]

_COMPACT: Grid = (
    ("input",),
    ("p", "q", "seed"),
    ("weights", "bias"),
    ("velocity", "target"),
    ("beta", "lr", "loss"),
    ("rule", "scaling"),
    FIXABLE,
)
_PAIRS: Grid = (
    ("input",),
    ("p", "q"),
    ("seed", "scaling"),
    ("weights", "bias"),
    ("velocity", "target"),
    ("beta", "lr"),
    ("mask", "draws"),
    ("rule", "gradient"),
    ("loss",),
)
_LIST: Grid = tuple((name,) for name in FIELDS)
_SHORTER_LABELS: tuple[dict[str, str], ...] = (
    {},
    {"scaling": "", "gradient": "g", "loss": ""},
    {
        "scaling": "",
        "gradient": "g",
        "loss": "",
        "mask": "m",
        "draws": "u",
        "velocity": "v",
        "weights": "w",
    },
)
_LABEL_WIDTH = 9


def grid_for(width: int, height: int) -> Grid:
    if height >= len(_LIST) + 2 or width < 26:
        return _LIST
    return _PAIRS if height >= len(_PAIRS) and width >= 36 else _COMPACT


def _cell(scene: Scene, name: str, label: str, value: str) -> Row:
    is_fixed = name in FIXABLE and getattr(scene.setup, name) is not None
    role = "note bold" if is_fixed else "dim" if value in ("auto", "none", "–") else "text"
    if scene.view.focus == "inputs" and scene.view.field == name:
        role += " selected bold"
    click = ("pick_field", name)
    x, j = scene.setup.input, scene.element(scene.n or 1)
    words = value.split(" ")
    if name == "input" and x is not None and len(x) == len(words) > 1 and "…" not in value:
        before, after = (
            "".join(w + " " for w in words[:j]),
            "".join(" " + w for w in words[j + 1 :]),
        )
        parts = [(before, role), (words[j], role + " selected"), (after, role)]
        return [Span(label, "dim", click), *(Span(text, look, click) for text, look in parts)]
    return [Span(label, "dim", click), Span(value, role, click)]


def _compact_row(scene: Scene, names: tuple[str, ...], width: int) -> Row:
    values = [fields.shown(scene.setup, name)[:width].replace("auto", "–") for name in names]
    for shorter in _SHORTER_LABELS:
        labels = [f"{shorter.get(name, FIELDS[name].label)} ".lstrip() for name in names]
        room = width - sum(map(len, labels)) - 2 * (len(names) - 1)
        if sum(map(len, values)) <= room:
            break
    longest = width - 1
    while sum(min(len(value), longest) for value in values) > room and longest > 1:
        longest -= 1
    row: Row = []
    for name, label, value in zip(names, labels, values, strict=True):
        row += [*_cell(scene, name, label, clipped(value, longest)), Span("  ")]
    return row[:-1]


def _aligned_row(scene: Scene, names: tuple[str, ...], width: int) -> Row:
    right = max(width * 3 // 7, 17)
    widths = [width] if len(names) == 1 else [width - right, right]
    row: Row = []
    for name, room, label_width in zip(names, widths, (_LABEL_WIDTH, _LABEL_WIDTH), strict=False):
        value = clipped(fields.shown(scene.setup, name), room - label_width - (name != names[-1]))
        row += fitted(_cell(scene, name, FIELDS[name].label.ljust(label_width), value), room)
    return row


def _described_row(scene: Scene, name: str, width: int) -> Row:
    room = max(width - 72, 24) if name != "input" else width
    row = _aligned_row(scene, (name,), room)
    return [*row, Span(FIELDS[name].about, "dim")] if room < width else row


def _editing(scene: Scene, width: int) -> list[Row]:
    view = scene.view
    assert view.editor is not None
    label = [Span(FIELDS[view.field].label + " ", "focus bold")]
    error = paragraph(f"✗ {view.field_error}", width, "wrong") if view.field_error else []
    return [[*label, *view.editor.row(width - width_of(label))], *error]


def draw(scene: Scene, width: int, height: int) -> Body:
    view, grid = scene.view, grid_for(width, height)
    if grid is _LIST and width >= 96:
        rows = [_described_row(scene, name, width) for name in FIELDS]
    else:
        make = _compact_row if grid is _COMPACT else _aligned_row
        rows = [make(scene, names, width) for names in grid]
    place = next(y for y, names in enumerate(grid) if view.field in names)
    if view.editor is not None:
        editing = _editing(scene, width)
        rows[place : place + 1] = editing
        first = max(0, min(place, place + len(editing) - height))
    else:
        first = window(place, len(rows), height).start
    about = FIELDS[view.field].about if view.focus == "inputs" else "Tab comes here to edit."
    rest = paragraph(about, width, "dim")
    if len(rows) + len(rest) < height and (grid is not _LIST or width < 96):
        rows += [[], *rest]
    fixed = [name for name in FIXABLE if getattr(scene.setup, name) is not None]
    foot = [Span("fixed: " + " ".join(fixed), "note")] if fixed else None
    return Body("Inputs", rows[first:], foot)
