"""Choosing, changing and stepping through an experiment."""

from tui_dropout.ui.controls.base import BaseControls
from tui_dropout.ui.view import EXPERIMENTS, LAB_FRAMES


class LabControls(BaseControls):
    def experiment(self, name: str) -> None:
        lab = self.view.lab
        lab.name = lab.command = name
        lab.setting, lab.frame, lab.result, lab.trouble = 0, LAB_FRAMES, None, ""
        self.view.playing = None
        self.session.rerun_experiment()

    def pick_setting(self, position: int) -> None:
        self.view.lab.setting = position % len(EXPERIMENTS[self.view.lab.name])

    def nudge_setting(self, direction: int) -> None:
        if self.session.is_busy:
            self.session.stop()  # the picture being computed is out of date
        lab = self.view.lab
        self.nudge(EXPERIMENTS[lab.name][lab.setting], direction)

    def step_lab(self, frames: int) -> None:
        self.view.playing = None
        self.view.lab.frame = max(0, min(self.view.lab.frame + frames, LAB_FRAMES))
