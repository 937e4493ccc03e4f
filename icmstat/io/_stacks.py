"""Chip counts from a file."""

import os
import re
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from icmstat._checks import InputError, InputWarning, as_stacks
from icmstat.io._headers import best_columns, fit
from icmstat.io._inline import is_one_list, split_inline
from icmstat.io._numbers import Cell, is_amount, is_percentage, parse_amounts
from icmstat.io._sheet import Sheet, Wanted, find_sheet
from icmstat.io._text import read_text, split_rows

_WANTED = Wanted(("stack",), "stacks", "--stack-column")


class Stacks(np.ndarray):
    """A read-only array of chips. ``names`` holds the players' names, or None if there were none.

    Arrays made from it, such as slices, have no names, as those could be out of step.
    """

    names: tuple[str, ...] | None = None

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return np.asarray(array)[()]


def read_stacks(
    path: str | os.PathLike[str],
    *,
    column: str | int | None = None,
    decimal: str | None = None,
    delimiter: str | None = None,
) -> Stacks:
    """Read chip counts from a CSV or text file, or from standard input for "-".

    The names carry through to results and figures. Where a file is ambiguous, the error names the
    argument that settles it: ``column``, a heading or a number from 1; ``decimal``, "." or ",";
    or ``delimiter``.
    """
    name, text = read_text(path)
    if column is None and delimiter is None and is_one_list(text):
        return stacks_from(split_inline(text, name), decimal)
    if text.lstrip().startswith("{"):
        raise InputError(f"{name} is JSON; stacks are read from CSV or plain text")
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
    return stacks


def stacks_from(cells: Sequence[Cell], decimal: str | None) -> Stacks:
    for cell in cells:
        if is_percentage(cell.text) != is_percentage(cells[0].text):
            raise cell.error("mixes percentages with chips")
    stacks = as_stacks(parse_amounts(cells, decimal)).view(Stacks)
    stacks.flags.writeable = False
    return stacks


def _name_column(sheet: Sheet) -> int | None:
    words = sheet.other_columns(lambda text: bool(text) and not is_amount(text))
    named = [each for each in best_columns(sheet.headings, "name") if each != sheet.column]
    ordinals = sheet.other_columns(lambda text: bool(re.fullmatch(r"\d+(st|nd|rd|th)", text)))
    unnamed = [
        each for each in words if each not in ordinals and not fit(sheet.heading(each), "other")
    ]
    return next(iter(sorted(named, key=lambda each: each not in words) or unnamed), None)
