"""Selecting draws and elements, and filling the mask in."""

from tui_dropout.text.refusal import Refusal
from tui_dropout.ui.controls.base import BaseControls


class SelectionControls(BaseControls):
    def go_to(self, draw: int) -> None:
        scene = self.session.scene
        self.view.draw = max(1, min(draw, max(scene.draw_count, scene.size)))
        if self.view.drawn is not None:
            self.view.drawn, self.view.playing = None, None
        if self.session.tape:
            self.session.tape.add(f"GOTO {self.view.draw}")

    def pick_element(self, j: int) -> None:
        scene = self.session.scene
        self.go_to(scene.skip + max(0, min(j, scene.size - 1)) + 1)

    def pick_in_run(self, first: int, cell: int, offset: int = 0) -> None:
        self.pick_element(first + offset // cell)

    def select(self, steps: int) -> None:
        scene = self.session.scene
        self.pick_element(scene.element(scene.size) + steps)

    def flip(self) -> None:
        scene = self.session.scene
        self.command(f"FLIP {scene.element(scene.n or 1) + 1}")

    def take_draw(self, count: int = 1) -> None:
        view, scene = self.view, self.session.scene
        if isinstance(scene.mask, Refusal) or scene.setup.mask is not None:
            view.playing = None
            self.go_to(view.draw + 1)
            return
        drawn = min((view.drawn or 0) + count, scene.n)
        view.draw, view.evaluating = scene.skip + drawn, False
        view.drawn = drawn if drawn < scene.n else None
        if view.drawn is None:
            view.playing = None

    def toggle_evaluation(self) -> None:
        if not self._state.asking:
            self.command("TRAIN" if self.view.evaluating else "EVAL")
