"""Chip counts from a file."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from icmstat._checks import Floats, InputError, InputWarning, as_stacks
from icmstat.io._headers import best_columns, fit
from icmstat.io._inline import is_one_list, split_inline
from icmstat.io._numbers import Cell, is_amount, is_percentage, parse_amounts
from icmstat.io._sheet import Sheet, Wanted, find_sheet
from icmstat.io._text import read_text, split_rows

_WANTED = Wanted(("stack",), "stacks", "--stack-column")


class Stacks(np.ndarray):
    """An array of chips that knows the players' names, as ``read_stacks`` returns it.

    It is read-only, and its copies can be changed. Copies and pickles keep the names. Slices and
    other arrays made from it have none, as those could be out of step.

    Examples
    --------
    >>> stacks = read_stacks("examples/final-table.csv").copy()
    >>> stacks.names[:2]
    ('alfa', 'bravo')
    >>> stacks.sort()
    >>> print(stacks.names)
    None
    """

    # NumPy can reorder an array in many ways that a subclass never hears of, such as through a
    # view. So the names are kept with the chips that they were given for, and checked when read.
    _named: tuple[tuple[str, ...], Floats] | None = None

    @property
    def names(self) -> tuple[str, ...] | None:
        """The players' names, or None if there were none or any stack has since changed.

        Assign to it to name the stacks as they now stand.
        """
        if self._named is None:
            return None
        names, chips = self._named
        return names if np.array_equal(self, chips) else None

    @names.setter
    def names(self, names: Iterable[str] | None) -> None:
        if names is None:
            self._named = None
            return
        names = tuple(names)
        if self.shape != (len(names),):
            raise InputError(f"names has {len(names):,} entries for stacks of shape {self.shape}")
        self._named = names, np.array(self)

    def copy(self, order: Any = "C") -> Stacks:
        """Return a copy that can be changed, and has the names until it is.

        Parameters
        ----------
        order : {"C", "F", "A", "K"}, default "C"
            The layout in memory, as for any array.

        Returns
        -------
        Stacks
            The same chips and names.
        """
        return _with_names(super().copy(order), self.names)

    def __copy__(self) -> Stacks:
        return self.copy("K")

    def __deepcopy__(self, memo: Any) -> Stacks:
        return self.copy("K")

    def __reduce__(self) -> tuple[Any, ...]:
        return _with_names, (np.array(self), self.names)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return np.asarray(array)[()]


def read_stacks(
    path: str | os.PathLike[str],
    *,
    column: str | int | None = None,
    decimal: str | None = None,
    delimiter: str | None = None,
) -> Stacks:
    """Read chip counts from a CSV or text file.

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
        The chips in the file's order. The names carry through to results and figures.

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


def _with_names(chips: Floats, names: tuple[str, ...] | None) -> Stacks:
    stacks = chips if isinstance(chips, Stacks) else chips.view(Stacks)
    stacks.names = names
    return stacks


def _name_column(sheet: Sheet) -> int | None:
    words = sheet.other_columns(lambda text: bool(text) and not is_amount(text))
    named = [each for each in best_columns(sheet.headings, "name") if each != sheet.column]
    ordinals = sheet.other_columns(lambda text: bool(re.fullmatch(r"\d+(st|nd|rd|th)", text)))
    unnamed = [
        each for each in words if each not in ordinals and not fit(sheet.heading(each), "other")
    ]
    return next(iter(sorted(named, key=lambda each: each not in words) or unnamed), None)
