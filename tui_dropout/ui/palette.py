"""The table of commands, in Textual's command palette."""

from collections.abc import Callable, Iterator
from functools import partial

from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from tui_dropout.commands import table

_SPELT_OUT = ("EXAMPLE", "VIEW", "THEME", "RULE", "SCALING")


def _entries() -> Iterator[tuple[str, str, bool]]:
    """A line, what it does, and whether it can be run as it is."""
    for command in table.commands():
        if command.name in _SPELT_OUT:
            for word in command.words:
                yield f"{command.name} {word}", command.summary, True
        else:
            yield command.name, command.summary, command.arguments[:1] in ("", "[")


def palette(choose: Callable[[str, bool], None]) -> CommandPalette:
    class Commands(Provider):
        async def discover(self) -> Hits:
            for line, summary, is_whole in _entries():
                yield DiscoveryHit(_shown(line, summary), partial(choose, line, is_whole), line)

        async def search(self, query: str) -> Hits:
            wanted = query.casefold().strip()
            for line, summary, is_whole in _entries():
                name = line.casefold()
                found = (name == wanted, name.startswith(wanted), wanted in name)
                score = sum(found) + all(
                    w in f"{name} {summary.casefold()}" for w in wanted.split()
                )
                if score:
                    yield Hit(
                        score / 4, _shown(line, summary), partial(choose, line, is_whole), line
                    )

    class Palette(CommandPalette):
        DEFAULT_CSS = """
        Palette SearchIcon { display: none; }
        Palette CommandList { text-wrap: nowrap; text-overflow: ellipsis; }
        """

    return Palette([Commands], placeholder="Search the commands")


def _shown(line: str, summary: str) -> Content:
    return Content.assemble((line.ljust(17), "bold"), (summary, "not bold"))
