"""Prizes from a file."""

from __future__ import annotations

import math
import os
import re
import warnings
from collections.abc import Sequence

import numpy as np

from icmstat._checks import Floats, InputError, InputWarning, as_amounts, as_number
from icmstat.io._headers import best_columns, fit, names_a_column
from icmstat.io._holdem_resources import read_structure
from icmstat.io._inline import is_one_list, split_inline
from icmstat.io._numbers import Cell, is_percentage, parse_amounts
from icmstat.io._places import is_place, spread_over_places
from icmstat.io._sheet import Sheet, Wanted, find_sheet
from icmstat.io._text import Row, check_length, split_rows
from icmstat.io.histories._read import holds_hands, read_any_text
from icmstat.io.histories._seats import holds_seats
from icmstat.io.histories._summary import is_summary, summary_prizes

_WANTED = Wanted(("prize", "percent"), "prizes", "--prize-column")
_ROUNDED_PERCENT = 1.0


def read_prizes(
    path: str | os.PathLike[str],
    *,
    pool: float | None = None,
    column: str | int | None = None,
    decimal: str | None = None,
    delimiter: str | None = None,
    structure: str | None = None,
) -> Floats:
    """Read a ladder of prizes from a CSV, text or HoldemResources file, or a PokerStars summary.

    The column, decimal mark and delimiter are worked out from the file unless you give them.

    Parameters
    ----------
    path : str or path-like
        The file, or "-" for standard input.
    pool : float, optional
        The prize pool, if the file gives percentages or shares of it.
    column : str or int, optional
        The column of prizes: a heading, or a number from 1.
    decimal : {".", ","}, optional
        The decimal mark.
    delimiter : str, optional
        What parts the cells: ",", ";", "|", "tab", "space" or "none".
    structure : str, optional
        The name of one structure in a HoldemResources file that has several.

    Returns
    -------
    ndarray
        One prize a place, first place first. An amount beside a range of places is paid to each.

    Raises
    ------
    InputError
        If the file is wrong or ambiguous. The message names the cell, and the argument that
        would settle it.

    Examples
    --------
    >>> read_prizes("examples/payouts.csv")[5:10].tolist()
    [8000.0, 5000.0, 5000.0, 5000.0, 2400.0]
    """
    name, text = read_any_text(path)
    if re.match(r"\s*(\[\s*)?\{", text):
        return _in_money(read_structure(text, name, structure), None, pool)
    if holds_hands(text) or holds_seats(text):
        raise InputError(f"{name} is a hand history, which lists no prizes; give the payouts")
    check_length(text, name)
    if is_summary(text):
        return prizes_from(summary_prizes(text, name), pool, decimal)
    if column is None and delimiter is None and is_one_list(text):
        return prizes_from(split_inline(text, name), pool, decimal)

    sheet = find_sheet(split_rows(text, name, delimiter, has_places=True), name, _WANTED, column)
    rows = list(sheet.rows)
    # Beside a list of players, the prizes may end first.
    while (
        len(rows) > 1 and not rows[-1].cell(sheet.column) and best_columns(sheet.headings, "stack")
    ):
        rows.pop()
    cells = [sheet.cell(row) for row in rows]
    amounts, places = parse_amounts(cells, decimal), _place_cells(sheet, rows)
    ladder = spread_over_places(places, amounts) if places else np.array(amounts)
    sheet.check_totals(float(ladder.sum()), decimal)
    if not places and len(ladder) > 2 and math.isclose(ladder[-1], ladder[:-1].sum()):
        raise cells[-1].error("is the sum of the prizes above it; label it Total, or remove it")
    in_percent = fit(sheet.heading(sheet.column), "percent")
    return _in_money(ladder, cells[0] if in_percent else _first_percentage(cells), pool)


def prizes_from(cells: Sequence[Cell], pool: float | None, decimal: str | None) -> Floats:
    return _in_money(np.array(parse_amounts(cells, decimal)), _first_percentage(cells), pool)


def _place_cells(sheet: Sheet, rows: Sequence[Row]) -> list[Cell]:
    named = best_columns(sheet.headings, "place")
    before = [each for each in sheet.other_columns(is_place) if each < sheet.column]
    # Under another heading, such as Seat, a column of small numbers is not the place.
    unnamed = [each for each in before if not names_a_column(sheet.heading(each))]
    if not (found := [each for each in named if each != sheet.column] or unnamed):
        return []
    # With a rank in chips beside the payout table, its own places are the ones next to it.
    column = min(found, key=lambda each: abs(each - sheet.column)) if named else found[0]
    cells = [sheet.cell(row, column) for row in rows]
    for last in best_columns(sheet.headings, "last place")[:1]:
        ends = [row.cell(last) or row.cell(column) for row in rows]
        cells = [
            cell._replace(text=f"{cell.text}-{end}") for cell, end in zip(cells, ends, strict=True)
        ]
    return cells


def _first_percentage(cells: Sequence[Cell]) -> Cell | None:
    for cell in cells:
        if is_percentage(cell.text) != is_percentage(cells[0].text):
            raise cell.error("mixes percentages with amounts")
    return cells[0] if is_percentage(cells[0].text) else None


def _in_money(ladder: Floats, percentage: Cell | None, pool: float | None) -> Floats:
    ladder = as_amounts(ladder, "prizes")
    if pool is None:
        if percentage:
            raise percentage.error("is a percentage; give the prize pool with --pool (pool=)")
        return ladder
    pool, total = as_number(pool, "pool", positive=True), ladder.sum()
    if not (percentage and is_percentage(percentage.text)):
        if abs(total - 1) <= _ROUNDED_PERCENT / 100:
            return ladder * pool
        if total < 1 or (not percentage and abs(total - 100) > _ROUNDED_PERCENT):
            raise InputError(
                f"these prizes add up to {total:,.10g}, not to 100 or 1; write each share with a % "
                "sign, or leave out --pool (pool=) if they are amounts"
            )
    if total > 100 + _ROUNDED_PERCENT:
        warnings.warn(f"the percentages add up to {total:.4g}", InputWarning, stacklevel=3)
    return ladder * pool / 100
