"""How the state is being looked at. None of this can be undone, and none of it changes a number."""

from typing import TYPE_CHECKING, Any

from tui_dropout.ui.editor import Editor

if TYPE_CHECKING:
    from tui_dropout.ui.charts import Exhibit

SIMULATOR_PANELS = ("inputs", "generator", "mask", "momentum")
COVERS = ("transcript", "help", "palette")  # each can take the place of all the panels
FOCUS_ORDER = {
    "simulate": ("bar", *SIMULATOR_PANELS),
    "practice": ("bar", "solution", "progress"),
    "lab": ("bar", "lab"),
}
EXPERIMENTS = {
    "EXPECT": ("p", "seed"),
    "THINNED": ("p",),
    "COADAPT": ("p", "seed"),
    "RACE": ("beta", "lr"),
}  # each with the settings that it depends on
LAB_FRAMES = 40


class LabView:
    def __init__(self) -> None:
        self.name = "EXPECT"
        self.command = "EXPECT"  # as typed, with its count
        self.setting = 0
        self.frame = LAB_FRAMES  # how far the plot has been drawn
        self.result: Any = None
        self.exhibited: tuple[object, tuple[float, int], Exhibit] | None = None
        self.trouble = ""
        self.made_from: tuple[object, object] = (None, None)  # the set-up and the run


class View:
    def __init__(self, theme: str) -> None:
        self.theme = theme
        self.name = "simulate"
        self.focus = "bar"
        self.zoom: str | None = None  # a panel, or one of COVERS
        self.zoomed_for_answer = False
        self.latest_panel = "mask"  # the one to show where there is no room for four
        self.caption = ""
        self.demo_status = ""
        self.playing: str | None = None  # "draws", "stages" or "lab"

        self.draw = 1  # the selected draw, which selects the element that takes it
        self.drawn: int | None = None  # elements drawn so far, while the mask is filling in
        self.evaluating = False

        self.field = "input"
        self.editor: Editor | None = None
        self.field_error = ""

        self.help_scroll = self.palette_row = 0
        self.solution_scroll = self.problem_scroll = 0
        self.problem_overflows = False
        self.skill_row = 0
        self.lab = LabView()
