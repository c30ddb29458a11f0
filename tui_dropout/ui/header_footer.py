"""The header's tabs and status, and the footer's keys, usage, progress or caption."""

from tui_dropout.interpreter.parsing import head
from tui_dropout.ui import controls, global_keys, keys
from tui_dropout.ui.action import does
from tui_dropout.ui.drawing.rows import Row, Styled, fitted, spaced, tab, width_of, wrap
from tui_dropout.ui.workspace import Workspace

_TABS = {"simulate": "F2 Simulate", "practice": "F3 Practice", "lab": "F4 Lab"}
_ALWAYS_SHOWN = ("help", "screens", "quit")
_LEAST_NEEDED = ("commands", "panels")


def header(workspace: Workspace, width: int) -> Row:
    screen = workspace.screen
    row = [Styled(" tui-dropout ", "strip heading")] if width >= 54 else []
    for name, label in _TABS.items():
        click = does(global_keys.show_screen, name)
        row += [Styled(" ", "strip"), tab(label, name == screen.name, click, "strip dim")]
    status = [Styled("● REC  ", "strip wrong")] if workspace.script_writer else []
    if screen.playing:
        status.append(Styled("▶ playing  ", "strip right"))
    if screen.name == "simulate" and not (workspace.script_writer and screen.playing):
        mode = f"{'EVAL' if screen.evaluating else 'TRAIN'} · {workspace.state.setup.scaling} "
        status.append(Styled(mode, "strip", does(global_keys.toggle_evaluation)))
    if screen.demo_status:
        status = [Styled(f"{screen.demo_status} ", "strip note")]
        row = row if width_of(row + status) < width else row[:1] if width >= 64 else []
    return fitted(spaced(row, status, width, "strip"), width, "strip")


def _usage(workspace: Workspace) -> Row:
    line = workspace.bar
    command, _ = head(line.text)
    if line.text.endswith("\n"):
        return [Styled(" a bracket is open: go on, and close it", "strip note")]
    words = line.candidates()
    if command and (" " in line.text.lstrip() or not line.completion()):
        return [
            Styled(f" {command.usage}", "strip bold"),
            Styled(f"  {command.summary}", "strip dim"),
        ]
    if words:
        return [Styled(" tab ", "strip heading"), Styled(" ".join(words), "strip dim")]
    return []


def _shown_keys(group: keys.Keys) -> Row:
    """A click on a key does what that key does. On the words after several, it does nothing."""
    labels = keys.labels_in(group.label)
    actions = [group.actions[keys.key_named(label)] for label in labels]
    row = [Styled(" ", "strip")]
    for label, action in zip(labels, actions, strict=True):
        gap = " " * (" " in group.label and label != labels[-1])
        row.append(Styled(label + gap, "strip heading", action))
    return [*row, Styled(f" {group.brief} ", "strip dim", actions[0] if len(labels) == 1 else None)]


def _key_row(workspace: Workspace, width: int) -> Row:
    groups = list(keys.in_footer(controls.key_tables(workspace)))
    groups.sort(key=lambda group: (group.brief in _ALWAYS_SHOWN, group.brief == "quit"))
    shown = {group.brief: _shown_keys(group) for group in groups}
    optional = [brief for brief in reversed(shown) if brief not in (*_ALWAYS_SHOWN, "undo")]
    excess = sum(map(width_of, shown.values())) - width
    for brief in (*_LEAST_NEEDED, "undo", *optional[:-1], "screens", *optional[-1:], "quit"):
        if excess > 0:
            excess -= width_of(shown.pop(brief, []))
    return [piece for row in shown.values() for piece in row]


def _progress(share: float, width: int) -> Row:
    length = max(min(width - 20, 40), 1)
    filled = round(share * length)
    return [
        Styled(" " + "━" * filled, "strip focus"),
        Styled("─" * (length - filled), "strip border"),
        Styled(f" {share:4.0%} ", "strip"),
        Styled(" esc", "strip heading", does(global_keys.escape)),
        Styled(" stop", "strip dim", does(global_keys.escape)),
    ]


def _plain_keys(meanings: dict[str, str]) -> Row:
    return [
        piece
        for label, meaning in meanings.items()
        for piece in (Styled(f" {label}", "strip heading"), Styled(f" {meaning} ", "strip dim"))
    ]


def footer(workspace: Workspace, width: int) -> list[Row]:
    screen = workspace.screen
    if screen.caption:
        lines = wrap(screen.caption, max(width - 2, 4))
        return [fitted([Styled(line.center(width), "caption")], width, "caption") for line in lines]
    if workspace.share_done is not None:
        row = _progress(workspace.share_done, width)
    elif workspace.confirmation:
        row = _plain_keys({"y": "yes", "any other key": "no"})
    elif screen.notice:
        row = [Styled(f" {screen.notice}", "strip note")]
    elif screen.selected_text or (workspace.has_selection and not screen.editor):
        row = _plain_keys({"^c": "copy"})
    else:
        is_typing = screen.focus == "bar" and screen.zoom != "palette"
        row = (_usage(workspace) if is_typing else []) or _key_row(workspace, width)
    return [fitted(row, width, "strip")]
