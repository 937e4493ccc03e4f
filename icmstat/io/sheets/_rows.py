"""Rows of cells. A million of them lie in one flat array, and a Row is made only on request."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from icmstat._checks import Integers

SAMPLED_ROWS = 200


class Row(NamedTuple):
    line: int
    cells: list[str]

    def __str__(self) -> str:
        return " ".join(filter(None, self.cells))

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Rows:
    cells: Any  # of every row, and then one blank
    lines: Integers
    starts: Integers
    widths: Integers

    @classmethod
    def of(cls, rows: Iterable[tuple[int, list[str]]]) -> "Rows":
        """Keep the rows that hold a letter or a digit. The others are blank, or rules."""
        flat, lines, widths = [], array("q"), array("q")
        for line, cells in rows:
            if cells and (cells[-1].isalnum() or any(map(str.isalnum, "".join(cells)))):
                flat += cells
                lines.append(line)
                widths.append(len(cells))
        flat.append("")
        sizes = np.asarray(widths)
        return cls(np.fromiter(flat, object), np.asarray(lines), sizes.cumsum() - sizes, sizes)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, index: int) -> Row:
        start = self.starts[index]
        return Row(int(self.lines[index]), self.cells[start : start + self.widths[index]].tolist())

    def __iter__(self) -> Iterator[Row]:
        return map(self.__getitem__, range(len(self)))

    def take(self, at: Any) -> "Rows":
        return replace(self, lines=self.lines[at], starts=self.starts[at], widths=self.widths[at])

    def sample(self) -> list[Row]:
        """Return the rows from which the layout is judged."""
        return list(self.take(slice(SAMPLED_ROWS)))

    def column(self, column: int) -> Any:
        return self.cells[np.where(column < self.widths, self.starts + column, -1)]
