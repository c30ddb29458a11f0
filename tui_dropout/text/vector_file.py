"""A vector from a text file: one row or one column, under a title or header or not."""

import re
from pathlib import Path

from tui_dropout.core.arrays import Vector
from tui_dropout.text import files
from tui_dropout.text.formatting import counted
from tui_dropout.text.quoting import quoted
from tui_dropout.text.refusal import Refusal
from tui_dropout.text.typography import rewrite
from tui_dropout.text.vectors import read_vector, refuse_if_plainly_too_long

_MOST_TITLE_LINES = 100
_LONGEST_TITLE = 4000
# What stands where a number should: never a title.
_NO_WORD = (
    r"(?i:nan|inf|infinity|n/?a|null|none|#(?:n/a|\w+(?:/0)?[!?]))|[OolI\d.,eE+-]*\d[OolI\d.]*|[Ol]"
)
_OPENS_VECTOR = (
    r"\s*(?:\S{1,30}\s*[=:]\s*)?(?:[\w.]*[(\[{\s]*[(\[{]\s*(?:[-+−.\d]|np\.|$)|\$*\\|<tf\.)"
)


def read_vector_file(path: Path) -> tuple[Vector, str]:
    """The vector, and a note of how many numbers were read and which lines were not."""
    text = files.read_text(path)
    name = files.named(path)
    titles, start = _titles(text)
    try:
        if len(text) - start == 0 or text[start:].isspace():
            raise Refusal("it holds no row or column of numbers; save them one to a line")
        values = read_vector(_cells(text[start:], titles[-1][1] if titles else ""))
    except Refusal as refusal:
        line = text.count("\n", 0, start + refusal.span[0]) + 1 if refusal.span else None
        raise Refusal(f"{name}{f', line {line:,}' if line else ''}: {refusal}") from None
    note = f"read {counted(len(values), 'number')} from {name}"
    if titles:
        shown = ", ".join(f"line {number} {quoted(line.strip())}" for number, line in titles[:3])
        more = f" and {len(titles) - 3} more" if len(titles) > 3 else ""
        note += f"; skipped {shown}{more}"
    return values, note


def _titles(text: str) -> tuple[list[tuple[int, str]], int]:
    """The numbered lines of words above the numbers, and where the numbers start."""
    titles: list[tuple[int, str]] = []
    start = 0
    while len(titles) < _MOST_TITLE_LINES:
        found = re.compile(r'[^\s,;"]').search(text, start)
        if found is None:
            return titles, len(text)
        start = text.rfind("\n", 0, found.start()) + 1
        end = text.find("\n", start) + 1 or len(text)
        if not _is_title(text[start : min(end, start + _LONGEST_TITLE)]):
            break
        titles.append((text.count("\n", 0, start) + 1, text[start:end]))
        start = end
    return titles, start


def _is_title(line: str) -> bool:
    tokens = re.findall(r'[^\s,;"]+', line)
    if not tokens or (re.fullmatch(_NO_WORD, tokens[0]) and len(tokens) == 1):
        return False
    if tokens[0].startswith("#") or re.fullmatch(r"[-=_*]{3,}", tokens[0]):
        return True
    if re.match(_OPENS_VECTOR, line) or re.match(r"\s*\w{1,3}\s*=\s*[-+−.\d]+[\s,]+[-+−.\d]", line):
        return False
    words = [t for t in tokens if re.match(r"\W?[^\W\d¼-¾]", t) and not re.fullmatch(_NO_WORD, t)]
    numbers = [t for t in tokens if re.fullmatch(r"[-+−]?[\d.]+(?:[eE][-+]?\d+)?%?", t)]
    return bool(words) and len(numbers) <= len(words)


def _cells(body: str, header: str) -> str:
    """Blank out what a spreadsheet adds: empty cells round the data, and a row's own label."""
    if "#" in body:
        body = rewrite(r"(?<!\S)#(?:[ \t#][^\n]*|$)", "", body, re.MULTILINE)
    if re.match(_OPENS_VECTOR, body):
        return body
    refuse_if_plainly_too_long(body.replace(",\n", "\n").replace(",,", "").replace(";\n", "\n"))
    if any(mark in body for mark in ',;\t"'):
        body = body.replace('""', "  ")
        body = rewrite(r"(?<![,;\t ])[,;\t ]++$", "", body, re.MULTILINE)
        margins = {margin[0] for margin in re.finditer(r"^[,;\t]*+(?= *\S)", body, re.MULTILINE)}
        if len(margins) > 1:
            raise Refusal("the numbers are in several columns; keep one row or one column")
        if margins - {""}:
            body = rewrite(r"^[,;\t]+", "", body, re.MULTILINE)
        if gap := re.search(r"\t *\t", body):
            raise Refusal("a cell is empty; fill it, or close the gap", gap.span())
    row = body.strip()
    if "\n" in row:
        return body
    if (label := re.match(r'\s*("?)([^\W\d][\w ()′-]*)\1[,;\t]', body)) and _is_title(label[2]):
        return " " * label.end() + body[label.end() :]
    # Under a header of as many names, commas separate cells.
    return f"[{body}]" if 0 < header.strip(",\n").count(",") == row.count(",") else body
