"""Chip counts from a file."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Sequence

from icmstat._checks import InputError, InputWarning, as_stacks
from icmstat.io._headers import best_columns, fit
from icmstat.io._inline import is_one_list, split_inline
from icmstat.io._named import Stacks as Stacks
from icmstat.io._named import _with_names as _with_names  # older pickles look for it here
from icmstat.io._named import named_stacks
from icmstat.io._numbers import Cell, is_amount, is_percentage, parse_amounts
from icmstat.io._sheet import Sheet, Wanted, find_sheet
from icmstat.io._text import Row, check_length, split_rows
from icmstat.io.histories._read import hand_in, holds_hands, read_any_text
from icmstat.io.histories._seats import holds_seats, read_seats
from icmstat.io.histories._summary import is_summary

_WANTED = Wanted(("stack",), "stacks", "--stack-column")


def read_stacks(
    path: str | os.PathLike[str],
    *,
    column: str | int | None = None,
    decimal: str | None = None,
    delimiter: str | None = None,
) -> Stacks:
    """Read chip counts from a CSV or text file, or from the last hand of a history.

    The column, decimal mark and delimiter are worked out from the file unless you give them.

    Parameters
    ----------
    path : str or path-like
        The file, or "-" for standard input.
    column : str or int, optional
        The column of chips: a heading, or a number from 1.
    decimal : {".", ","}, optional
        The decimal mark.
    delimiter : str, optional
        What parts the cells: ",", ";", "|", "tab", "space" or "none".

    Returns
    -------
    Stacks
        The chips in the file's order, or a hand's in order of play. The names carry through to
        results and figures, and ``bounties`` holds the heads if the file has them.

    Raises
    ------
    InputError
        If the file is wrong or ambiguous. The message names the cell, and the argument that
        would settle it.

    Examples
    --------
    >>> stacks = read_stacks("examples/final-table.csv")
    >>> stacks.names[0], float(stacks[0])
    ('alfa', 4452000.0)
    """
    name, text = read_any_text(path)
    if holds_hands(text):
        hand = hand_in(text, name)
        if len(hand.others):
            message = f"{name}: stacks that are not in the hand are left out ({len(hand.others):,})"
            warnings.warn(message, InputWarning, stacklevel=2)
        return hand.stacks
    check_length(text, name)
    if holds_seats(text):
        return read_seats(text, name, decimal)
    if is_summary(text):
        raise InputError(f"{name} is a tournament summary, which holds no stacks")
    if column is None and delimiter is None and is_one_list(text):
        return stacks_from(split_inline(text, name), decimal)
    sheet = find_sheet(split_rows(text, name, delimiter, has_places=False), name, _WANTED, column)
    names = _name_column(sheet)
    # Rows with neither are another column's, such as a longer list of prizes.
    rows = [row for row in sheet.rows if names is None or row.cell(sheet.column) or row.cell(names)]
    stacks = stacks_from([sheet.cell(row) for row in rows], decimal)
    sheet.check_totals(float(stacks.sum()), decimal)
    if names is not None:
        stacks.names = tuple(row.cell(names) or str(seat + 1) for seat, row in enumerate(rows))
    elif len(stacks) > 3 and stacks[-1] == stacks[:-1].sum():
        where = sheet.cell(rows[-1]).where
        warnings.warn(
            f"{where} is the sum of the rest, but is read as a player", InputWarning, stacklevel=2
        )
    return named_stacks(stacks, stacks.names, _heads(sheet, rows, decimal))


def stacks_from(cells: Sequence[Cell], decimal: str | None) -> Stacks:
    for cell in cells:
        if is_percentage(cell.text) != is_percentage(cells[0].text):
            raise cell.error("mixes percentages with chips")
    return named_stacks(as_stacks(parse_amounts(cells, decimal)), None, None)


def _heads(sheet: Sheet, rows: Sequence[Row], decimal: str | None) -> list[float] | None:
    columns = [each for each in best_columns(sheet.headings, "bounty") if each != sheet.column]
    if not columns:
        return None
    cells = [sheet.cell(row, columns[0]) for row in rows]
    cells = [each if each.text.strip("-–—") else each._replace(text="0") for each in cells]
    try:
        heads = parse_amounts(cells, decimal)
    except InputError as error:
        # The stacks are good, and may be all that is wanted.
        warnings.warn(f"{error}, so the bounties are not read", InputWarning, stacklevel=3)
        return None
    return heads if any(heads) else None


def _name_column(sheet: Sheet) -> int | None:
    words = sheet.other_columns(lambda text: bool(text) and not is_amount(text))
    named = [each for each in best_columns(sheet.headings, "name") if each != sheet.column]
    ordinals = sheet.other_columns(lambda text: bool(re.fullmatch(r"\d+(st|nd|rd|th)", text)))
    unnamed = [
        each for each in words if each not in ordinals and not fit(sheet.heading(each), "other")
    ]
    return next(iter(sorted(named, key=lambda each: each not in words) or unnamed), None)
