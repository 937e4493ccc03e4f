"""Find the amounts in a file's rows: past titles and headings, and short of totals and notes."""

import math
import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from icmstat._checks import InputError, InputWarning, quote
from icmstat.io._headers import best_columns, names_a_column
from icmstat.io._margins import part_data
from icmstat.io._numbers import Cell, is_amount, parse_amounts
from icmstat.io._text import Row

_SAMPLED_ROWS = 200
# Totals of amounts such as 1.2M are rounded too.
_TOTAL_TOLERANCE = 0.02


class Wanted(NamedTuple):
    roles: tuple[str, ...]  # headings to look for, best first
    noun: str
    flag: str


@dataclass(frozen=True)
class Sheet:
    name: str
    headings: list[str]
    column: int
    rows: list[Row]
    totals: list[Row]

    def heading(self, column: int) -> str:
        return Row(0, self.headings).cell(column)

    def cell(self, row: Row, column: int | None = None) -> Cell:
        return Cell(
            row.cell(self.column if column is None else column), f"{self.name}, line {row.line}"
        )

    def other_columns(self, holds: Callable[[str], bool]) -> list[int]:
        """List the columns, besides the amounts, where most cells pass a test."""
        return [each for each in _columns_where(self.rows, holds) if each != self.column]

    def check_totals(self, total: float, decimal: str | None) -> None:
        """A total that does not add up means lost rows, or a player who is called Total."""
        for cell in map(self.cell, self.totals):
            if not math.isclose(parse_amounts([cell], decimal)[0], total, rel_tol=_TOTAL_TOLERANCE):
                raise cell.error(
                    f"is a total, but the rows add up to {total:,.10g}; mend or remove it"
                )


def find_sheet(rows: Sequence[Row], name: str, wanted: Wanted, column: str | int | None) -> Sheet:
    header = _find_header(rows[:_SAMPLED_ROWS], wanted, column)
    if header is None:
        start = _first_data_row(rows[:_SAMPLED_ROWS], name, wanted)
        headings, body = [], list(rows[start:])
    else:
        headings = rows[header].cells
        body = _one_table([row for row in rows[header + 1 :] if row.cells != headings])
    if not body:
        raise InputError(f"{name} has a heading but no {wanted.noun}")
    chosen = _choose_column(headings, body, name, wanted, column)
    if header is None and start:
        _check_title(rows[start - 1], body[0], chosen, name)
    data, totals = part_data(body, chosen, wanted.noun)
    if not data:
        raise InputError(f"{name} holds no {wanted.noun}")
    _check_widths(data, len(headings), chosen, name)
    return Sheet(name, headings, chosen, data, totals)


def _one_table(rows: list[Row]) -> list[Row]:
    """Stop at the headings of another table, further down the same sheet."""
    for index, (above, row) in enumerate(pairwise(rows), 1):
        if row.line > above.line + 1 and _heads_a_table(row):
            return rows[:index]
    return rows


def _heads_a_table(row: Row) -> bool:
    return sum(map(names_a_column, row.cells)) > 1 and not any(map(is_amount, row.cells))


def _find_header(rows: Sequence[Row], wanted: Wanted, column: str | int | None) -> int | None:
    """Pick the row of text that names the most columns, the wanted one above all."""
    usual_width = sorted(row.filled for row in rows)[len(rows) // 2] if rows else 0
    header, best, figures_above = None, 0, 0
    for index, row in enumerate(rows):
        if any(map(is_amount, row.cells)):
            figures_above += row.filled >= usual_width
        elif row.filled > 1 or usual_width == 1:
            asked = str(column).casefold() in map(str.casefold, row.cells)
            named = asked or any(best_columns(row.cells, role) for role in wanted.roles)
            # A few figures, such as the entries, may stand above a heading that names the amounts.
            starts_table = _heads_a_table(row) and row.line > rows[index - 1].line + 1
            in_place = not figures_above or (
                named and (starts_table or figures_above <= len(rows) - index)
            )
            has_slip = not named and any(re.match(r"\W*\d", cell) for cell in row.cells)
            score = sum(map(names_a_column, row.cells)) + 2 * named
            score += 10 * (named and _heads_a_table(row))
            if score > best and in_place and not has_slip:
                header, best = index, score
    return header


def _first_data_row(rows: Sequence[Row], name: str, wanted: Wanted) -> int:
    for index, row in enumerate(rows):
        titled = re.fullmatch(r"(?i).*\b(day|level|event) \d+", str(row))
        if any(map(is_amount, row.cells)) and not titled:
            return index
    found = f"; line {rows[-1].line} reads {quote(str(rows[-1]))}" if rows else ""
    raise InputError(f"{name} holds no {wanted.noun}{found}")


def _check_title(title: Row, first: Row, column: int, name: str) -> None:
    """Without a heading, the line above the figures may be a row with a slip in it."""
    where = f"{name}, line {title.line}"
    cell = title.cell(column) or str(title).split()[-1]
    adjoins = title.line + 1 == first.line
    if re.match(r"\W*\d", cell) and not is_amount(cell) and (adjoins or title.filled > 1):
        raise Cell(cell, where).error("is not a number")
    if adjoins and len(first.cells) > 1 and not names_a_column(str(title)):
        warnings.warn(
            f"{where}: took {quote(str(title))} for a heading", InputWarning, stacklevel=5
        )


def _columns_where(rows: Sequence[Row], holds: Callable[[str], bool]) -> list[int]:
    sample = rows[:_SAMPLED_ROWS]
    width = max(len(row.cells) for row in sample)
    counts = [sum(holds(row.cell(column)) for row in sample) for column in range(width)]
    return [column for column, count in enumerate(counts) if 2 * count >= len(sample)]


def _choose_column(
    headings: list[str], body: Sequence[Row], name: str, wanted: Wanted, column: str | int | None
) -> int:
    if column is not None:
        width = max(len(headings), len(body[0].cells))
        for keys in list(map(str.casefold, headings)), [str(each + 1) for each in range(width)]:
            if keys.count(str(column).casefold()) == 1:
                return keys.index(str(column).casefold())
        present = quote(", ".join(headings) or width)
        raise InputError(f"{name} has no one column {quote(column)}; it has {present}")

    numeric = _columns_where(body, is_amount)
    named = next(filter(None, (best_columns(headings, role) for role in wanted.roles)), [])
    if len(named) > 1:
        named = [each for each in named if each in numeric] or named
    labels = [
        each
        for role in ("place", "name", "stack", "prize")
        for each in best_columns(headings, role)
    ]
    found = named or [each for each in numeric if each not in labels]
    if not named and len(found) > 1:
        found = [each for each in found if not _counts_rows(body, each)] or found
    if len(found) == 1:
        return found[0]
    if not found:
        raise InputError(
            f"{name}, line {body[0].line}: no column of {wanted.noun} in {quote(str(body[0]))}"
        )
    options = " or ".join(quote((Row(0, headings).cell(each)) or each + 1) for each in found[:6])
    raise InputError(
        f"{name}, line {body[0].line}: the {wanted.noun} could be in column {options}; "
        f"choose with {wanted.flag} (column=)"
    )


def _counts_rows(rows: Sequence[Row], column: int) -> bool:
    """Is this a rank or a place: 1, 2, 3 and so on, as far as it holds plain numbers?"""
    cells = [row.cell(column).rstrip(".") for row in rows[:_SAMPLED_ROWS]]
    if re.match(r"1(st| ?[-–])", cells[0]):
        return True
    numbers = sorted(int(cell) for cell in cells if re.fullmatch(r"[0-9]{1,7}", cell))
    return numbers[:1] == [1] and len(set(numbers)) == len(numbers) and numbers[-1] < 2 * len(rows)


def _check_widths(rows: Sequence[Row], headings: int, column: int, name: str) -> None:
    """An unquoted 5,000 splits into two cells, and the first of them would read as 5."""
    width = headings or min(len(row.cells) for row in rows)
    for row in rows:
        where = f"{name}, line {row.line}"
        spills = any(row.cells[max(width, column + 1) :])
        if spills and (headings or re.match(r"\d{3}", row.cell(column + 1))):
            cells = ",".join(row.cells[column:])
            raise Cell(cells, where).error(
                "has more cells than the other rows; quote any that hold a comma"
            )
        if len(row.cells) > 1 and re.fullmatch(r"0\d\d", row.cell(column)):
            raise Cell(row.cell(column), where).error(
                "looks like the end of a number split at a comma"
            )
