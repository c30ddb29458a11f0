"""Whether commas separate numbers or mark decimals. Where both are likely, neither is guessed."""

import re

from tui_dropout.text.numbers import DECIMAL_COMMA, THOUSANDS
from tui_dropout.text.quoting import quoted
from tui_dropout.text.refusal import Refusal
from tui_dropout.text.typography import rewrite

_POINTED_THOUSANDS = r"[-+]?[1-9][0-9]{0,2}(?:\.[0-9]{3})+,[0-9]+"
# A stretch between separators that could be a single number with commas in it.
_DOUBTFUL = rf"(?<![^\s;])(?:{DECIMAL_COMMA}|{THOUSANDS}|{_POINTED_THOUSANDS})(?=[\s;]|,\s|,?\Z)"
_PADDED = r",0[0-9]"  # nobody writes 05 for five


def unquoted(text: str) -> str:
    """A spreadsheet puts quotes round a cell that has a decimal comma."""
    if text.count('"') > 2:
        if grouped := re.search(rf'"({THOUSANDS})"', text):
            _refuse_if_grouped(grouped[1], grouped.span(1), text)
        text = rewrite(rf'"({DECIMAL_COMMA})"', lambda m: f" {m[1].replace(',', '.')}", text)
        if grouped := re.search(rf'"({THOUSANDS}|{_POINTED_THOUSANDS})"', text):
            raise _grouped(grouped[1], grouped.span(1))
    return re.sub(r"(?<!\w)[\"']|[\"'](?!\w)", " ", text)


def with_points(text: str, opener: str) -> str:
    """`text` with a point for each decimal comma. `opener` is the bracket that held it, if any."""
    if opener and ",\n" in text:
        # A list that wraps: its commas are as tight as those within a line.
        joined = re.sub(r",\n\s*", ",", text)
        if not re.search(_DOUBTFUL, joined):
            return text
    first = re.search(_DOUBTFUL, text)
    if first is None:
        return text
    if first[0] == text.strip().rstrip(","):
        _refuse_if_doubtful_alone(first, opener)
        return text
    _refuse_if_grouped(first[0], first.span(), text)
    others_agree = "." not in text and not re.search(r",(?![0-9])|(?<![0-9]),|,[0-9]+,", text)
    spaced = re.search(r"[^\s;] +[^\s;]", text)
    if not others_agree or spaced or _could_be_table(text, opener):
        raise Refusal(
            f"the commas, as in {quoted(first[0])}, may be decimal marks or separators"
            + (" between the columns of a table" if "\n" in text.strip() else "")
            + "; write decimals with a point, or put semicolons between the numbers",
            first.span(),
        )
    return text.replace(",", ".")


def _grouped(token: str, span: tuple[int, int]) -> Refusal:
    return Refusal(
        f"the marks in {quoted(token)} may group thousands; leave them out of one number, or put "
        "a space after each comma between two",
        span,
    )


def _refuse_if_grouped(token: str, span: tuple[int, int], text: str) -> None:
    """1,250 is a decimal only beside one that cannot be thousands, such as 0,5 or 2,25."""
    settled = r"(?<![0-9,])0,[0-9]|[0-9],(?:[0-9]{1,2}|[0-9]{4,})(?![0-9])"
    if re.fullmatch(_POINTED_THOUSANDS, token) or (
        re.fullmatch(THOUSANDS, token) and not re.search(settled, text)
    ):
        raise _grouped(token, span)


def _refuse_if_doubtful_alone(match: re.Match[str], opener: str) -> None:
    token = match[0]
    is_listed = bool(opener) or re.match(r"[-+]?[0-9]{3},[0-9]{3},", token)
    if is_listed and not re.search(_PADDED, token):
        return
    _refuse_if_grouped(token, match.span(), token)
    if re.match(r"[-+]?0,", token) or re.search(_PADDED, token):
        raise Refusal(
            f"{quoted(token)} may be one decimal or two numbers; type "
            f"{token.replace(',', '.')[:40]} for one, or {token.replace(',', ' ')[:40]} for two",
            match.span(),
        )


def _could_be_table(text: str, opener: str) -> bool:
    """Rows that each hold one comma, as in a CSV file or in MATLAB's [1,2; 3,4]."""
    cells = text.replace(";", " ").split()
    if any("," not in cell for cell in cells) or re.search(_PADDED, text):
        return False
    if ";" in text:
        return opener == "[" and len({len(cell.partition(",")[2]) for cell in cells}) == 1
    return "\t" not in text and not all(cell.lstrip("+-").startswith("0,") for cell in cells)
