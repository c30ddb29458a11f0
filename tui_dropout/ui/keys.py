"""Every key, as data. The footer, the help and the dispatch all come from these tables."""

from collections.abc import Iterator
from typing import NamedTuple

from tui_dropout.ui.rows import Action


class Key(NamedTuple):
    """Keys that belong together. A printable key goes by its character."""

    label: str
    about: str
    actions: dict[str, Action]
    brief: str = ""  # in the footer; keys without it are only in the help


def _pair(label: str, about: str, keys: str, *action: object, by: int = 1, brief: str = "") -> Key:
    less, more = keys.split()
    return Key(label, about, {less: (*action, -by), more: (*action, by)}, brief)


def _single(label: str, about: str, *action: object, brief: str = "") -> Key:
    key = {"esc": "escape", "space": " "}.get(label, label.lower().replace("^", "ctrl+"))
    return Key(label, about, {key: action}, brief)


FAR = 2**32
_SELECT = _pair("←→", "select an element", "left right", "select")
_NUDGE_P = Key(
    "+-",
    "raise or lower p",
    {"+": ("nudge", "p", 1), "=": ("nudge", "p", 1), "-": ("nudge", "p", -1)},
    "p",
)
_NUDGE_SEED = _pair("[]", "change the seed", "[ ]", "nudge", "seed", brief="seed")
_PAGE = _pair("pgup pgdn", "scroll a page", "pageup pagedown", "scroll_page")
_SCROLL = _pair("↑↓", "scroll", "up down", "scroll", brief="scroll")
_ENDS = _pair("home end", "go to the start or the end", "home end", "scroll", by=FAR)
_TAB = _pair(
    "tab", "next panel; shift+tab, the one before", "shift+tab tab", "cycle_focus", brief="panels"
)
_ZOOM = _single("F5", "zoom the focused panel, or from the bar the transcript", "toggle_zoom")

# fmt: off
KEYS: dict[str, tuple[Key, ...]] = {
    "anywhere": (
        _TAB,
        _single("esc", "stop long work, leave a zoom, empty the bar, or go back to it", "escape"),
        _single("F1", "this help", "toggle_help", brief="help"),
        Key("F2 F3 F4", "Simulate, Practice, Lab",
            {"f2": ("show", "simulate"), "f3": ("show", "practice"), "f4": ("show", "lab")}),
        _ZOOM,
        Key("^z ^y", "undo, redo", {"ctrl+z": ("command", "UNDO"), "ctrl+y": ("command", "REDO")}),
        _single("^t", "switch between TRAIN and EVAL", "toggle_evaluation"),
        _single("^p", "the palette of commands", "open_palette", brief="palette"),
        _single("^q", "quit", "quit", brief="quit"),
        _single("^c", "stop long work or empty the bar; twice, quit", "interrupt"),
    ),
    "typing": (
        Key("←→ home end", "move; with ctrl, by a word", {
            "left": ("move", "left"), "right": ("move", "right"),
            "ctrl+left": ("move", "word left"), "ctrl+right": ("move", "word right"),
            "home": ("move", "start"), "ctrl+a": ("move", "start"),
            "end": ("move", "end"), "ctrl+e": ("move", "end"),
        }),
        Key("^w ^u ^k", "delete a word, to the start, to the end", {
            "backspace": ("delete", "left"), "delete": ("delete", "right"),
            "ctrl+d": ("delete", "right"), "ctrl+w": ("delete", "word left"),
            "ctrl+u": ("delete", "start"), "ctrl+k": ("delete", "end"),
        }),
    ),
    "the bar": (
        _single("enter", "run the line", "submit"),
        _pair("↑↓", "earlier commands", "down up", "recall"),
        _PAGE._replace(about="scroll the transcript"),
    ),
    "a half-typed line": (_single("tab", "complete the word", "complete"),),
    "the empty bar": (_single("enter", "STEP", "command", "STEP", brief="step"), _SELECT),
    "Inputs": (
        _single("enter", "edit it: typing replaces, → keeps", "edit_field", brief="edit"),
        Key("↑↓←→", "choose a field", {
            "up": ("move_field", 0, -1), "down": ("move_field", 0, 1),
            "left": ("move_field", -1, 0), "right": ("move_field", 1, 0),
        }, "choose"),
    ),
    "p, q, seed, β, η and choices": (
        Key("+-", "nudge the field",
            {"+": ("nudge_field", 1), "=": ("nudge_field", 1), "-": ("nudge_field", -1)}, "nudge"),
    ),
    "a field being edited": (
        _single("enter", "set it", "commit_field", brief="set"),
        _single("esc", "leave it as it was", "escape", brief="cancel"),
        _pair("tab", "set it and edit the next", "shift+tab tab", "commit_field", brief="next"),
    ),
    "Generator": (
        _single("enter", "take one draw, filling the mask in", "take_draw", brief="draw"),
        _single("space", "play the draws, or pause", "toggle_play", "draws", brief="play"),
        _SCROLL._replace(about="select a draw; GOTO jumps to any", brief="select"),
        _PAGE, _ENDS, _SELECT, _NUDGE_P, _NUDGE_SEED,
    ),
    "Mask": (
        _SELECT._replace(brief="select"),
        Key("space", "flip the element, which fixes the mask",
            {" ": ("flip",), "enter": ("flip",)}, "flip"),
        _single("backspace", "draw the mask again", "command", "MASK AUTO"),
        _SCROLL._replace(about="move by rows in a long mask", brief=""),
        _PAGE, _ENDS, _NUDGE_P, _NUDGE_SEED,
    ),
    "Momentum": (
        Key("←→", "a stage back or on", {
            "left": ("command", "BACK"), "backspace": ("command", "BACK"),
            "right": ("command", "STEP"), "enter": ("command", "STEP"),
        }, "stage"),
        _single("space", "play the stages, or pause", "toggle_play", "stages", brief="play"),
        _pair("↑↓", "select a weight", "up down", "select", brief="weight"),
        _single("pagedown", "a whole update", "command", "UPDATE"),
        _single("home", "rewind", "command", "REWIND", brief="rewind"),
    ),
    "a drill": (
        _single("?", "a hint: cue, formula, substitution", "command", "HINT", brief="hint"),
        _single("!", "reveal this step", "command", "REVEAL", brief="reveal"),
        _single(">", "skip to the next drill", "skip_drill", brief="skip"),
    ),
    "between drills": (
        _single("enter", "the next drill", "next_drill", brief="next drill"),
    ),
    "a finished drill": (
        _single("^o", "open it in the simulator", "command", "OPEN", brief="open in simulator"),
    ),
    "Progress": (
        _SCROLL._replace(about="choose a skill", brief="choose"),
        _single("enter", "practise it", "practise_skill", brief="practise"),
        _single("delete", "erase it all", "command", "PROGRESS RESET", brief="reset"),
    ),
    "Lab": (
        Key("1-4", "choose the experiment", {
            "1": ("experiment", "EXPECT"), "2": ("experiment", "THINNED"),
            "3": ("experiment", "COADAPT"), "4": ("experiment", "RACE"),
        }),
        _single("space", "play or pause", "toggle_play", "lab", brief="play"),
        _pair("←→", "step", "left right", "step_lab", brief="step"),
        _pair("home", "restart; end, finish", "home end", "step_lab", by=FAR, brief="restart"),
        _pair("↑↓", "choose a setting: p, β, η or the seed", "up down", "scroll", brief="setting"),
        Key("+-", "change it",
            {"+": ("nudge_setting", 1), "=": ("nudge_setting", 1), "-": ("nudge_setting", -1)},
            "change"),
        _pair(",.", "in Expect, select an element", ", .", "select"),
    ),
    "the palette": (
        _SCROLL._replace(about="choose a command; typing narrows them", brief="choose"), _PAGE,
        _single("enter", "run it, or start it in the bar", "choose", brief="run"),
        _single("esc", "close it", "close_palette", brief="close"),
    ),
    "long text": (_SCROLL, _PAGE._replace(brief="page"), _ENDS),
    "a zoom": (_single("esc", "back to the panels", "escape", brief="back"),),
}
# fmt: on
_UNDOCUMENTED = ("a zoom",)


def action_for(places: list[str], key: str) -> Action | None:
    found = (group.actions.get(key) for place in places for group in KEYS[place])
    return next(filter(None, found), None)


def in_footer(places: list[str]) -> Iterator[Key]:
    """The keys worth showing, less those that an earlier place has taken."""
    taken: set[str] = set()
    for place in places:
        for group in KEYS[place]:
            if group.brief and not taken.intersection(group.actions):
                yield group
            taken.update(group.actions)


def documented() -> Iterator[tuple[str, list[tuple[str, str]]]]:
    for place, groups in KEYS.items():
        if place not in _UNDOCUMENTED:
            yield place, [(group.label, group.about) for group in groups]
