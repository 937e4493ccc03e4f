"""Many tables of any sizes, checked and sorted into batches that one call can solve."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np

from icmstat._checks import MAX_TABLE_CELLS, Floats, InputError, as_prizes, as_stacks, quote
from icmstat.io._tournaments import Snapshot

MAX_TABLES = 1_000_000


class Batch(NamedTuple):
    indices: list[int]
    stacks: Floats  # [table, player]
    prizes: Floats


@dataclass(frozen=True, eq=False)
class Tables:
    stacks: list[Floats]
    prizes: list[Floats]

    @classmethod
    def checked(cls, tables: Any, prizes: Any) -> Self:
        listed = _listed(tables)
        ladders = _ladders(prizes, listed)
        stacks, paid, cells = [], [], 0
        for index, (table, ladder) in enumerate(zip(listed, ladders, strict=True)):
            try:
                chips = as_stacks(table.stacks if isinstance(table, Snapshot) else table).copy()
                paid.append(as_prizes(ladder, len(chips)))
            except InputError as error:
                raise InputError(f"table {index}: {error}") from None
            stacks.append(chips)
            if (cells := cells + len(chips)) > MAX_TABLE_CELLS:
                raise InputError(f"the tables are past the limit of {MAX_TABLE_CELLS:,} players")
        return cls(stacks, paid)

    def batches(self, most_players: int) -> Iterator[Batch]:
        """Group tables of one size and ladder. The largest come first, and so does any refusal."""
        groups: defaultdict[tuple[int, bytes], list[int]] = defaultdict(list)
        for index, (stacks, prizes) in enumerate(zip(self.stacks, self.prizes, strict=True)):
            groups[len(stacks), prizes.tobytes()].append(index)
        for (players, _), members in sorted(groups.items(), reverse=True):
            at_once = max(1, most_players // players)
            for first in range(0, len(members), at_once):
                some = members[first : first + at_once]
                yield Batch(some, np.array([self.stacks[i] for i in some]), self.prizes[some[0]])


def _is_list(value: Any) -> bool:
    is_iterable = isinstance(value, Iterable) and getattr(value, "ndim", 1) > 0
    return is_iterable and not isinstance(value, str | bytes | Mapping)


def _listed(tables: Any) -> list[Any]:
    if hasattr(tables, "to_numpy"):  # a DataFrame would give its column labels
        tables = tables.to_numpy()
    if isinstance(tables, Snapshot):
        return [tables]
    if not _is_list(tables):
        raise InputError(
            f"tables must be a list of tables or of Snapshots, not {quote(tables)}; "
            "read_tournaments reads real ones"
        )
    listed = list(islice(tables, MAX_TABLES + 1))
    if not listed:
        raise InputError("tables is empty")
    if len(listed) > MAX_TABLES:
        raise InputError(f"there are more tables than the limit of {MAX_TABLES:,}")
    return listed if _is_list(listed[0]) or isinstance(listed[0], Snapshot) else [listed]


def _ladders(prizes: Any, tables: Sequence[Any]) -> list[Any]:
    if prizes is None:
        if not all(isinstance(table, Snapshot) for table in tables):
            raise InputError("prizes is needed, unless every table is a Snapshot")
        return [table.prizes for table in tables]
    if hasattr(prizes, "to_numpy"):
        prizes = prizes.to_numpy()
    if not (_is_list(prizes) and len(prizes := list(prizes)) and _is_list(prizes[0])):
        return [as_prizes(prizes, MAX_TABLE_CELLS).copy()] * len(tables)
    if len(prizes) != len(tables):
        raise InputError(f"prizes has {len(prizes):,} ladders for {len(tables):,} tables")
    return list(prizes)
