"""How far an approximation is from its reference: overall, by size, and at its worst."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from icmstat._checks import Floats, Integers, as_count
from icmstat._results import Result, printable
from icmstat.analysis._tables import MAX_TABLES, Tables
from icmstat.models._bounds import caveat

# Stacks as multiples of their table's average.
STACK_EDGES = np.array([0.1, 0.25, 0.5, 1, 2, 4])
_MOST_SIZES_APART = 12
_FIELD_EDGES = np.array(
    [2, 3, 4, 5, 7, 11, *(step * 10**power + 1 for power in range(1, 7) for step in (2, 5, 10))]
)


@dataclass(frozen=True, eq=False)
class TableError(Result):
    """One table of a `Validation`.

    Attributes
    ----------
    index : int
        Its place among the tables, from 0.
    stacks, prizes : ndarray
        The table.
    approximate, exact : ndarray of shape (players,)
        The equities by the approximation and by the reference.
    max_error : float
        The largest relative error of a player.
    """

    index: int
    stacks: Floats
    prizes: Floats
    approximate: Floats
    exact: Floats
    max_error: float

    def to_dict(self) -> dict[str, Any]:
        columns = {"stack": self.stacks, "exact": self.exact, "approximate": self.approximate}
        return {"player": np.arange(1, len(self.stacks) + 1)} | columns

    def summary(self) -> str:
        return f"Table {self.index} is off by up to {self.max_error:.3%}."


@dataclass(frozen=True, eq=False)
class Validation(Result):
    """The result of `validate`.

    An error is relative: the approximate equity over the reference's, less 1. Players to whom the
    reference gives nothing have none, and players without chips are settled alike by every model,
    so both are left out.

    Attributes
    ----------
    approximation, reference : str
        Their names.
    error : ndarray
        Each player's error, with its sign, table after table.
    table, players : ndarray of int
        For each of those, the index of the table and how many have chips there.
    relative_stack : ndarray
        For each, the stack over the table's average.
    seconds, reference_seconds : float
        The time that each took over all tables, added up over the workers.
    pool_error : float
        The most that the approximation's equities miss a table's prizes in sum, as a share of them.
    reference_bound : float
        The most that the reference may itself be off, as a share of a table's prizes.
    """

    approximation: str
    reference: str
    error: Floats = field(repr=False)
    table: Integers = field(repr=False)
    players: Integers = field(repr=False)
    relative_stack: Floats = field(repr=False)
    seconds: float
    reference_seconds: float
    pool_error: float
    reference_bound: float
    _tables_given: Tables = field(repr=False)
    _equities: list[Floats] = field(repr=False)  # [table][approximate or exact, player]

    _formats = {"mean_error": ".3%", "max_error": ".3%", "bias": "+.3%", "count": ",d"}

    @property
    def mean_error(self) -> float:
        """The mean size of the error, over every player of every table."""
        return float(np.abs(self.error).mean())

    @property
    def max_error(self) -> float:
        """The largest size of the error."""
        return float(np.abs(self.error).max())

    def worst(self, count: int = 5) -> list[TableError]:
        """Return the tables with the largest errors.

        Parameters
        ----------
        count : int, default 5
            How many.

        Returns
        -------
        list of TableError
            The worst first.
        """
        largest = np.zeros(len(self._equities))
        np.maximum.at(largest, self.table, np.abs(self.error))
        order = np.argsort(-largest, kind="stable")[: as_count(count, "count", most=MAX_TABLES)]
        stacks, prizes, pairs = self._tables_given.stacks, self._tables_given.prizes, self._equities
        return [
            TableError(i, stacks[i], prizes[i], pairs[i][0], pairs[i][1], largest.item(i))
            for i in order.tolist()
        ]

    def by_field_size(self) -> dict[str, Any]:
        """Return the errors by the number of players. Past twelve sizes, they are grouped.

        Returns
        -------
        dict
            Columns as ``pandas.DataFrame`` takes them. ``bias`` is the mean error with its sign.
        """
        return self._grouped("players", *self._field_groups)

    def by_stack_size(self) -> dict[str, Any]:
        """Return the errors by stack, as a multiple of the table's average.

        Returns
        -------
        dict
            Columns like those of `by_field_size`.
        """
        return self._grouped("stack_over_average", *self._stack_groups)

    def to_dict(self) -> dict[str, Any]:
        return self.by_field_size()

    def summary(self) -> str:
        name, tables = printable(self.approximation), len(self._equities)
        text = (
            f"{name} against {printable(self.reference)}, over {len(self.error):,} players at "
            f"{tables:,} table{'s' * (tables != 1)}.\n"
            f"The error is {self.mean_error:.3%} on average and "
            f"{self.max_error:.3%} at most.\nIt took {self.seconds:.3g} s, and the reference "
            f"{self.reference_seconds:.3g} s."
        )
        if left_out := sum(map(len, self._tables_given.stacks)) - len(self.error):
            text += f"\nLeft out: {left_out:,} with no chips, or with no equity by the reference."
        if self.pool_error > 1e-6:
            text += f"\nIts equities miss the prize pool in sum, by up to {self.pool_error:.3%}."
        return text + caveat(self.reference_bound).replace(
            "Approximate", "The reference is approximate"
        )

    @cached_property
    def _field_groups(self) -> tuple[list[str], Integers]:
        sizes, groups = np.unique(self.players, return_inverse=True)
        if len(sizes) <= _MOST_SIZES_APART:
            return [f"{size:,}" for size in sizes], groups
        bands, band_of = np.unique(
            np.searchsorted(_FIELD_EDGES, sizes, "right"), return_inverse=True
        )
        ends = (np.unique(sizes[band_of == band][[0, -1]]) for band in range(len(bands)))
        return [" to ".join(f"{size:,}" for size in each) for each in ends], band_of[groups]

    @cached_property
    def _stack_groups(self) -> tuple[list[str], Integers]:
        edges = [f"{edge:g}" for edge in STACK_EDGES]
        labels = [f"under {edges[0]}", *map(" to ".join, pairwise(edges)), f"{edges[-1]} or more"]
        bands = np.searchsorted(STACK_EDGES, self.relative_stack, "right")
        present, groups = np.unique(bands, return_inverse=True)
        return [labels[band] for band in present], groups

    def _grouped(self, heading: str, labels: list[str], groups: Integers) -> dict[str, Any]:
        counts, largest = np.bincount(groups), np.zeros(len(labels))
        np.maximum.at(largest, groups, np.abs(self.error))
        return {
            heading: labels,
            "count": counts,
            "mean_error": np.bincount(groups, np.abs(self.error)) / counts,
            "max_error": largest,
            "bias": np.bincount(groups, self.error) / counts,
        }

    def _worst_columns(self) -> dict[str, Any]:
        worst = self.worst()
        return {
            "table": [each.index for each in worst],
            "max_error": [each.max_error for each in worst],
            "stacks": [listing(each.stacks) for each in worst],
        }

    def _tables(self) -> dict[str, dict[str, Any]]:
        return {
            "By field size": self.by_field_size(),
            "By stack size": self.by_stack_size(),
            "The worst tables": self._worst_columns(),
        }

    def _facts(self) -> dict[str, Any]:
        names = "approximation", "reference", "mean_error", "max_error", "pool_error"
        more = "seconds", "reference_seconds", "reference_bound"
        worst = [
            {name: getattr(each, name) for name in ("index", "max_error", "stacks", "prizes")}
            for each in self.worst()
        ]
        facts = {name: getattr(self, name) for name in (*names, *more)}
        return facts | {"by_stack_size": self.by_stack_size(), "worst": worst}


def listing(amounts: Floats, most: int = 10) -> str:
    values = amounts[:most].tolist()
    shown = " / ".join(f"{each:,.0f}" if 1e3 <= each < 1e15 else f"{each:.4g}" for each in values)
    return shown if len(amounts) <= most else f"{shown} and {len(amounts) - most:,} more"
