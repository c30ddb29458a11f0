"""The settings as a grid of fields, and the keys that choose one."""

from tui_dropout.ui import fields
from tui_dropout.ui.action import does
from tui_dropout.ui.drawing.rows import (
    Body,
    Row,
    Styled,
    clipped,
    fitted,
    flowed,
    paragraph,
    width_of,
    window,
)
from tui_dropout.ui.field_editing import FieldTyping, can_nudge, cancel, commit, edit, nudge_field
from tui_dropout.ui.fields import field_of
from tui_dropout.ui.keys import Keys, KeyTable, arrows, key, pair
from tui_dropout.ui.panels.panel import Panel
from tui_dropout.ui.snapshot import Snapshot
from tui_dropout.ui.workspace import Workspace

Grid = list[list[str]]

_LABEL_WIDTH = 11


def _groups(snapshot: Snapshot) -> Grid:
    """Zoomed, it offers the settings that the problem does not use yet."""
    screen = snapshot.screen
    groups = fields.groups(snapshot.setup, spare=screen.zoom == "inputs")
    is_listed = any(screen.field in names for names in groups)
    return groups if is_listed or screen.editor is None else [*groups, [screen.field]]


def _need(snapshot: Snapshot, names: list[str]) -> int:
    return sum([len(field_of(name).label + snapshot.field_text(name)) + 3 for name in names]) - 2


def _packed(snapshot: Snapshot, names: list[str], width: int) -> Grid:
    rows = [names[:1]]
    for name in names[1:]:
        if _need(snapshot, [*rows[-1], name]) > width:
            rows.append([])
        rows[-1].append(name)
    return rows


def _grid_for(snapshot: Snapshot, width: int, height: int) -> Grid:
    """A field to a row where there is room. Short labels are tried before scrolling is."""
    groups = _groups(snapshot)
    if sum(map(len, groups)) <= height or width < 26:
        return [[name] for names in groups for name in names]
    for slack in (0, 6):
        grid = [
            row
            for names in groups
            for row in _packed(snapshot, names, width + slack * _can_shorten(names))
        ]
        if len(grid) <= height:
            break
    return grid


def _can_shorten(names: list[str]) -> bool:
    return any(" " in field_of(name).label for name in names)


def _cell(snapshot: Snapshot, name: str, label: str, value: str) -> Row:
    setup, screen, click = snapshot.setup, snapshot.screen, does(_pick, name)
    is_default = not fields.is_set(setup, name) and not value[:1].isdigit()
    role = "note bold" if fields.is_fixed(setup, name) else "dim" if is_default else "text"
    if screen.focus == "inputs" and screen.field == name:
        role += " selected bold"
    words, j = value.split(" "), snapshot.element(snapshot.n or 1)
    parts = [(value, role)]
    if name == "input" and setup.depth == 1 and snapshot.n == len(words) > 1 and "…" not in value:
        before, after = " ".join([*words[:j], ""]), " ".join(["", *words[j + 1 :]])
        parts = [(before, role), (words[j], role + " selected"), (after, role)]
    return [Styled(label, "dim", click), *(Styled(text, look, click) for text, look in parts)]


def _shared_row(snapshot: Snapshot, names: list[str], width: int) -> Row:
    values = [snapshot.field_text(name)[:width] for name in names]
    labels = [field_of(name).label + " " for name in names]
    if _need(snapshot, names) > width:
        labels = [field_of(name).symbol + " " for name in names]
    room, longest = width - sum(map(len, labels)) - 2 * (len(names) - 1), width - 1
    while sum(min(len(value), longest) for value in values) > room and longest > 1:
        longest -= 1
    row: Row = []
    for name, label, value in zip(names, labels, values, strict=True):
        row += [*_cell(snapshot, name, label, clipped(value, longest)), Styled("  ")]
    return row[:-1]


def _own_row(snapshot: Snapshot, name: str, width: int) -> Row:
    field, value = field_of(name), snapshot.field_text(name)
    room = width - 68 if width >= 96 and len(value) + _LABEL_WIDTH < width - 68 else width
    label = field.label.ljust(max(min(_LABEL_WIDTH, room - len(value)), len(field.label) + 1))
    row = _cell(snapshot, name, label, clipped(value, room - len(label)))
    return [*fitted(row, room), Styled(field.about, "dim")] if room < width else row


def givens(snapshot: Snapshot, width: int) -> list[Row]:
    """The settings in a few lines, for above a zoomed panel. Arrays go last, and are cut first."""
    setup = snapshot.setup
    names = [name for names in fields.groups(setup) for name in names if name != "q"]
    values = {name: snapshot.field_text(name) for name in names}
    pairs = (
        [Styled(f"  {field_of(name).symbol} ", "dim"), Styled(clipped(value, width // 2))]
        for name, value in sorted(values.items(), key=lambda each: len(each[1]) > 24)
        if not name[-1].isdigit() or value not in ("0", "from seed")
    )
    rows = flowed(pairs, width)
    return [*rows[:2], [*rows[2], Styled(" …", "dim")]] if len(rows) > 3 else rows


def _editing(snapshot: Snapshot, width: int) -> list[Row]:
    screen = snapshot.screen
    assert screen.editor is not None
    label = [Styled(field_of(screen.field).label + " ", "focus bold")]
    refusal = screen.own(FieldTyping).refusal
    error = paragraph(f"✗ {refusal}", width, "wrong") if refusal else []
    return [[*label, *screen.editor.row(width - width_of(label))], *error]


def draw(snapshot: Snapshot, width: int, height: int) -> Body:
    screen, grid = snapshot.screen, _grid_for(snapshot, width, height)
    is_list = all(len(names) == 1 for names in grid)
    rows = [
        _own_row(snapshot, names[0], width) if is_list else _shared_row(snapshot, names, width)
        for names in grid
    ]
    place = next((y for y, names in enumerate(grid) if screen.field in names), 0)
    if screen.editor is not None:
        editing = _editing(snapshot, width)
        rows[place : place + 1] = editing
        first = max(0, min(place, place + len(editing) - height))
    else:
        first = window(place, len(rows), height).start
    about = field_of(screen.field).about if screen.focus == "inputs" else "Tab comes here to edit."
    rest = paragraph(about, width, "dim")
    if len(rows) + len(rest) < height and not (is_list and width >= 96):
        rows += [[], *rest]
    fixed = [name for names in grid for name in names if fields.is_fixed(snapshot.setup, name)]
    notes = ["fixed: " + " ".join(fixed)] * bool(fixed)
    notes += [f"↓ {len(rows) - first - height} more"] * (len(rows) > first + height)
    return Body("Inputs", rows[first:], [Styled(" · ".join(notes), "note")] if notes else None)


def _settle(workspace: Workspace) -> None:
    """A field that the problem no longer uses cannot stay chosen."""
    screen = workspace.screen
    names = [name for row in _groups(workspace.snapshot) for name in row]
    if screen.field not in names:
        screen.field = names[0]


def _pick(workspace: Workspace, name: str) -> None:
    screen = workspace.screen
    if screen.focus == "inputs" and screen.field == name:
        edit(workspace)
    screen.field = name


def _move(workspace: Workspace, across: int, down: int) -> None:
    _settle(workspace)
    screen, grid = workspace.screen, _grid_for(workspace.snapshot, *workspace.room("inputs"))
    y = next(y for y, names in enumerate(grid) if screen.field in names)
    if down:
        row = grid[(y + down) % len(grid)]
        screen.field = row[min(grid[y].index(screen.field), len(row) - 1)]
    else:
        order = [name for names in grid for name in names]
        screen.field = order[(order.index(screen.field) + across) % len(order)]


def _scroll(workspace: Workspace, rows: int) -> None:
    if workspace.screen.editor is None:
        _move(workspace, 0, 1 if rows > 0 else -1)


def _commit_and_edit_next(workspace: Workspace, way: int) -> None:
    def edit_next() -> None:
        _move(workspace, way, 0)
        edit(workspace)

    commit(workspace, edit_next)


# fmt: off
EDITING = KeyTable("a field being edited", (
    key("enter", "set it, as leaving it any other way does", does(commit), "set"),
    key("esc", "leave it as it was", does(cancel), "cancel"),
    Keys("tab", "set it and edit the next", {
        "tab": does(_commit_and_edit_next, 1), "shift+tab": does(_commit_and_edit_next, -1),
    }, "next"),
))
PANEL = Panel("inputs", draw, _scroll, (
    KeyTable("Inputs", (
        key("enter", "edit it: typing replaces, → keeps", does(edit), "edit"),
        arrows("choose a field", _move, "choose"),
    )),
    KeyTable("p, q, seed, β, η and choices", (
        pair("+-", "nudge the field; - and then a digit types a negative number",
             nudge_field, "nudge"),
    ), when=can_nudge),
), settle=_settle)
# fmt: on
