"""How every result shows itself: as columns, and as a plain text table."""

import math
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

PRINTED_ROWS = 60


class Result:
    """Base of the frozen result classes."""

    # Format specifications by column. Other columns of floats get digits that suit their size.
    _formats: ClassVar[Mapping[str, str]] = {}

    def to_dict(self) -> dict[str, Any]:
        """Return the columns by name, as ``pandas.DataFrame`` takes them."""
        raise NotImplementedError

    def summary(self) -> str:
        """Return the finding in plain words."""
        return ""

    def _facts(self) -> dict[str, Any]:
        """Return what holds for the whole table, for JSON output."""
        return {}

    def _text(self, most_rows: int | None) -> str:
        table = text_table(self.to_dict(), self._formats, most_rows)
        return f"{table}\n\n{self.summary()}".rstrip()

    def __str__(self) -> str:
        return self._text(PRINTED_ROWS)


def names_of(stacks: Any) -> tuple[str, ...] | None:
    """Return the players' names, if the stacks came from a file or a Series indexed by name."""
    if hasattr(stacks, "names"):
        return stacks.names
    index = getattr(stacks, "index", None)
    if index is None or callable(index) or not all(isinstance(name, str) for name in index):
        return None
    return tuple(index)


def player_column(names: Sequence[str] | None, players: int) -> list[Any]:
    """Label the rows of a table: by name, or from 1 as people count."""
    return list(names or range(1, players + 1))


def printable(text: str) -> str:
    """Spell out the characters that would steer a terminal or reorder a line."""
    if text.isprintable():
        return text
    return "".join(
        ascii(character)[1:-1] if _steers(character) else character for character in text
    )


def amount(value: float) -> str:
    """Format one amount of chips or money for a sentence."""
    return format(value, _format_for([value]))


def duration(seconds: float) -> str:
    """Put an estimated time into words."""
    for unit, length in ("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60):
        if seconds >= 2 * length:
            count = seconds / length
            return f"{count:,.0f} {unit}" if count < 1e9 else f"{count:.0e} {unit}"
    return f"{math.ceil(seconds)} seconds"


def text_table(
    columns: Mapping[str, Any], formats: Mapping[str, str], most_rows: int | None = None
) -> str:
    rows = len(next(iter(columns.values())))
    shortened = most_rows is not None and rows > most_rows
    padded = []
    for name, column in columns.items():
        values = [*column[:10], *column[-10:]] if shortened else list(column)
        cells = _cells(values, formats.get(name))
        if shortened:
            cells.insert(10, "...")
        cells.insert(0, printable(name.replace("_", " ")))
        padded.append(_pad(cells, left=any(isinstance(value, str) for value in values[:1])))
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))


def _steers(character: str) -> bool:
    overrides = "\u202a" <= character <= "\u202e" or "\u2066" <= character <= "\u2069"
    return overrides or unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")


def _cells(values: list[Any], specification: str | None) -> list[str]:
    if specification is None:
        specification = _format_for([value for value in values if isinstance(value, float)])
    return [
        "" if value is None
        else printable(value) if isinstance(value, str)
        else format(value, specification)
        for value in values
    ]  # fmt: skip


def _format_for(values: Sequence[float]) -> str:
    """Show cents at least, and more digits where a column holds small numbers."""
    array = np.abs(values)
    array = array[np.isfinite(array) & (array > 0)]
    if not len(array):
        return ",.0f"
    if array.max() >= 1e16 or array.max() < 1e-7:
        return ".4g"
    if (array == np.round(array)).all():
        return ",.0f"
    digits = max(3 - math.floor(math.log10(array.max())), 1 - math.floor(math.log10(array.min())))
    return f",.{min(max(digits, 2), 10)}f"


def _pad(cells: list[str], *, left: bool) -> list[str]:
    from rich.cells import cell_len

    lengths = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
    width = max(lengths)
    gaps = [" " * (width - length) for length in lengths]
    return [cell + gap if left else gap + cell for cell, gap in zip(cells, gaps, strict=True)]
