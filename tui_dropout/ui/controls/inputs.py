"""Choosing, nudging and editing the fields."""

from tui_dropout.text.refusal import Refusal
from tui_dropout.ui import fields
from tui_dropout.ui.controls.base import BaseControls
from tui_dropout.ui.editor import Editor
from tui_dropout.ui.panels import inputs
from tui_dropout.ui.session import Job


class InputsControls(BaseControls):
    def pick_field(self, name: str) -> None:
        if self.view.field == name and self.view.editor is None:
            self.edit_field()
        else:
            self.view.field, self.view.editor = name, None

    def move_field(self, across: int, down: int) -> None:
        grid = inputs.grid_for(*self._room("inputs"))
        y = next(y for y, names in enumerate(grid) if self.view.field in names)
        if down:
            row = grid[(y + down) % len(grid)]
            self.view.field = row[min(grid[y].index(self.view.field), len(row) - 1)]
        else:
            order = [name for names in grid for name in names]
            self.view.field = order[(order.index(self.view.field) + across) % len(order)]

    def nudge_field(self, direction: int) -> None:
        self.nudge(self.view.field, direction)

    def edit_field(self) -> None:
        view = self.view
        view.editor, view.field_error = Editor(fields.editable(self._state.setup, view.field)), ""

    def commit_field(self, onward: int = 0) -> None:
        view, editor = self.view, self.view.editor
        assert editor is not None
        name = view.field.upper()
        text = editor.text.strip() or ("AUTO" if view.field in fields.FIXABLE else "")

        def refused(refusal: Refusal) -> None:
            view.field_error = str(refusal).removeprefix(f"{name}: ")
            start = len(name) + 1
            editor.set(text, refusal.span and (refusal.span[0] - start, refusal.span[1] - start))

        def done() -> None:
            view.editor = None
            if onward and view.focus == "inputs":
                self.move_field(onward, 0)
                self.edit_field()

        if editor.text == fields.editable(self._state.setup, view.field):
            done()  # setting the same weights again would rewind the run
        else:
            self.session.submit(Job(f"{name} {text}", self.live, refused=refused, done=done))
