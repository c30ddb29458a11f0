"""From one drill to the next."""

from tui_dropout.core.momentum import RULES
from tui_dropout.ui.controls.base import BaseControls
from tui_dropout.ui.session import Job


class PracticeControls(BaseControls):
    def _practise(self, text: str, words: list[str]) -> None:
        """A skill that is named is kept to, and so is the course's rule."""
        session = self.session

        def started() -> None:
            drill = self._state.drill
            if drill and not drill.is_current:
                session.skill = drill.skill if drill.skill in words else None
                session.course_rule = drill.course_rule or session.course_rule
            self.view.focus = "bar"

        takes_rule = session.course_rule and len(words) <= 1 and words != ["current"]
        line = f"{text} {session.course_rule}" if takes_rule and not RULES.keys() & words else text
        session.submit(Job(line, self.live, done=started))

    def next_drill(self) -> None:
        self.practise_skill(self.session.skill or "")

    def skip_drill(self) -> None:
        self.bar.set("")
        self.command("SKIP", quiet=True)
        self.next_drill()

    def practise_skill(self, skill: str | None = None) -> None:
        progress = self.session.scene.progress
        if skill is None:
            skill = progress.weakest_first()[self.view.skill_row].skill if progress else ""
        self._practise(f"PRACTICE {skill}".strip(), skill.split())
