"""Lines into statements, and a statement into a command and its argument."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from tui_dropout.commands import table
from tui_dropout.commands.outcome import Command
from tui_dropout.text.files import require_utf8, too_big
from tui_dropout.text.limits import MAX_BYTES
from tui_dropout.text.quoting import quoted
from tui_dropout.text.refusal import Refusal

_HEAD = re.compile(r"\s*([^\W\d]\w*)\s*[=:←]?\s*")
_NEEDS_A_LOOK = re.compile(r"[#(\[{:\\\0]|[^\0-\x7f]")


class Statement(NamedTuple):
    line: int
    text: str


class ScriptFault(Refusal):
    """A refusal that already says on which line it arose."""

    def __init__(self, line: int, cause: Refusal, source: str = "") -> None:
        super().__init__(f"{source}line {line}: {cause}")


def head(text: str) -> tuple[Command | None, int]:
    """The command that a statement names, if any, and where its argument starts."""
    match = _HEAD.match(text)
    return (table.find(match[1]), match.end()) if match else (None, 0)


def parse(text: str) -> tuple[Command, Any]:
    match = _HEAD.match(text)
    if match is None:
        raise Refusal(
            f"{quoted(text.strip())} does not start with a command; for a vector type INPUT before "
            "it, or see HELP"
        )
    command, start = table.named(match[1]), match.end()
    argument = text[start:].rstrip()
    try:
        return command, command.read(argument)
    except Refusal as refusal:
        if not argument and command.example and command.name not in str(refusal):
            raise Refusal(f"{command.usage} needs a value, as in {command.example}") from None
        span = refusal.span and (refusal.span[0] + start, refusal.span[1] + start)
        raise Refusal(f"{command.name}: {refusal}", span) from None


def _is_free_text(text: str) -> bool:
    command, start = head(text)
    return text.startswith("@", start) or (command is not None and command.free_text)


def uncommented(line: str) -> str:
    """In a file name or a caption, # starts a comment only after a space and outside quotes."""
    if "#" not in line:
        return line
    if _is_free_text(line):
        match = re.match(r'(?:"[^"]*"|\S|\s(?!#))*+', line)
        return match[0] if match else line
    return line.partition("#")[0]


def _opened(text: str) -> int:
    opening = sum(map(text.count, ("[", "(", "{", "\\begin")))
    return opening - sum(map(text.count, ("]", ")", "}", "\\end")))


def is_open(text: str) -> bool:
    """Whether the next line belongs to this statement."""
    is_unfinished = _opened(text) > 0 or text.rstrip().endswith("Parameter containing:")
    return is_unfinished and not _is_free_text(text)


def statements(lines: Iterable[str], source: str = "") -> Iterator[Statement]:
    """Each statement as soon as its last line has come, without comments."""
    held: list[str] = []
    first = depth = size = 0
    for number, line in enumerate(lines, 1):
        try:
            if len(line) + size > MAX_BYTES:
                raise too_big("this line")
            if not held and not _NEEDS_A_LOOK.search(line):
                if text := line.strip():
                    yield Statement(number, text)
                continue
            require_utf8(line, "this")
        except Refusal as refusal:
            raise ScriptFault(number, refusal, source) from None
        text = uncommented(line.lstrip("\ufeff\u200b")).strip()
        if held and head(text)[0]:
            # A bracket was left open. Its reader says so, before the rest of the script is eaten.
            yield Statement(first, "\n".join(held))
            held, size = [], 0
        if not held:
            first, depth = number, 0
        held.append(text)
        depth, size = depth + _opened(text), size + len(line)
        if not (depth > 0 if len(held) > 1 else is_open(text)):
            if text:
                yield Statement(first, "\n".join(held))
            held, size = [], 0
    if held:
        yield Statement(first, "\n".join(held))
