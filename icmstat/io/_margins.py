"""The rows above and below a table's data: totals, averages, the blinds and notes."""

import re
import warnings
from collections.abc import Sequence

from icmstat._checks import InputWarning, quote
from icmstat.io._numbers import is_amount
from icmstat.io._text import Row

_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt)( (chips|prizes?|payouts?|paid).*)?")
_TOTAL_OF = {
    "stacks": re.compile(r"(total )?chips in play"),
    "prizes": re.compile(r"(total )?(prize ?)?pool"),
}
_FACT = re.compile(
    r"(average|avg\.?|mean|median|durchschnitt|moyenne|promedio)( (stack|chips?|prize).*)?"
    r"|((small|big|current) )?blinds?( level| ante)?|(bb )?ante|level|buy-?in|entries|entrants"
    r"|(total )?players( left| remaining)?|places paid|(total )?(prize ?)?pool|chips in play"
)


def part_data(body: Sequence[Row], column: int, noun: str) -> tuple[list[Row], list[Row]]:
    """Return the rows of data, and the rows that claim to be their total."""
    rows = [row for row in body if not _is_comment(row, column)]
    totals: list[Row] = []
    start, end = 0, len(rows)
    while end > start and _is_margin(rows, end - 1, column, noun, totals):
        end -= 1
    while start < end and _kind(rows[start], noun) == "total":
        totals.append(rows[start])
        start += 1
    return rows[start:end], [row for row in totals if row.cell(column)]


def _is_comment(row: Row, column: int) -> bool:
    return row.filled == 1 and str(row).startswith("# ") and not is_amount(row.cell(column))


def _label(row: Row) -> str:
    words = (cell for cell in row.cells if cell and not is_amount(cell))
    return next(words, "").casefold().strip(" :*")


def _kind(row: Row, noun: str) -> str:
    label = _label(row)
    if _TOTAL.fullmatch(label) or _TOTAL_OF[noun].fullmatch(label):
        return "total"
    return "fact" if _FACT.fullmatch(label) else "data"


def _is_margin(rows: list[Row], index: int, column: int, noun: str, totals: list[Row]) -> bool:
    """Judge the last row that is still in question, and add it to ``totals`` if it is one."""
    row, above = rows[index], rows[index - 1]
    kind = _kind(row, noun)
    if kind == "total":
        # "Total: 10000" under a bare column has its amount in the second cell.
        under_bare_column = column == 0 and not is_amount(row.cells[0])
        totals.append(Row(row.line, row.cells[::-1]) if under_bare_column else row)
        return True
    if index == 0:
        return False
    set_apart = _is_set_apart(rows, index, column, noun)
    if kind == "fact":
        if set_apart or " " in _label(row):
            return True
        # One word could be a screen name, and Ante is a given name.
        if _label(row) == "ante":
            return False
        message = f"line {row.line}: took {quote(str(row))} for a note, not for data"
        warnings.warn(message, InputWarning, stacklevel=5)
        return True
    if not is_amount(row.cell(column)):
        return set_apart and row.filled == 1 and not re.match(r"\W*\d", str(row))
    if index > 1 and row.filled == 1 < above.filled:
        totals.append(row)
        return True
    return False


def _is_set_apart(rows: list[Row], index: int, column: int, noun: str) -> bool:
    """Does a blank line, a total or a fact stand between this row and the data?"""
    for at in range(index, max(index - 50, 0), -1):
        above = rows[at - 1]
        if rows[at].line > above.line + 1 or _kind(above, noun) != "data":
            return True
        if is_amount(above.cell(column)):
            break
    return False
