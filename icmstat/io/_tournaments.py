"""Real tournaments: chip counts at one moment, with the prizes and how it all ended."""

from __future__ import annotations

import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from icmstat._checks import Floats, InputError, as_amounts, as_prizes, as_stacks, quote
from icmstat.io._files import read_bytes

Source: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]

WHERE_TO_GET = (
    "real results are in scripts/pokernews.json and scripts/wsop.com.json "
    "of https://github.com/uoftcprg/icmpp"
)
_KEYS = ("chip_counts", "places", "payouts")


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One moment of one tournament, with how it ended.

    Attributes
    ----------
    stacks : ndarray
        Each player's chips.
    prizes : ndarray
        The prizes still to be won, first place first, with one for every player.
    won : ndarray
        The prize that each player went on to take.
    tournament : int
        A number that the snapshots of one tournament share.
    """

    stacks: Floats
    prizes: Floats
    won: Floats
    tournament: int


def read_tournaments(tournaments: Source | Iterable[Source]) -> list[Snapshot]:
    """Read real results, as ``backtest`` takes them.

    Parameters
    ----------
    tournaments : str, path-like, dict, or a list of those
        A JSON file, a folder of them, or a dict. Each holds the parallel lists ``chip_counts``,
        ``places`` (0 for the winner) and ``payouts``, and optionally ``tournaments``, a label that
        the days of one tournament share. Without labels the days are recognised by their prizes.

    Returns
    -------
    list of Snapshot
        In the order read, with exact duplicates dropped.

    Examples
    --------
    >>> days = {"chip_counts": [[9, 5, 2], [9, 7]], "places": [[1, 0, 2], [1, 0]],
    ...         "payouts": [[50, 30, 20], [50, 30]]}
    >>> [(snapshot.tournament, snapshot.won.tolist()) for snapshot in read_tournaments(days)]
    [(0, [30.0, 50.0, 20.0]), (0, [30.0, 50.0])]
    """
    unique: dict[tuple[Any, ...], _Record] = {}
    for name, content in _contents(tournaments):
        for record in _records(name, content):
            key = (
                record.label,
                *(part.tobytes() for part in (record.stacks, record.places, record.listed)),
            )
            unique.setdefault(key, record)
    records = list(unique.values())
    if not records:
        raise InputError("there are no snapshots to read")
    numbers: dict[Any, int] = {}
    snapshots = []
    for record, label in zip(records, _labels(records), strict=True):
        prizes = np.pad(record.listed, (0, len(record.stacks)))[: len(record.stacks)]
        number = numbers.setdefault(label, len(numbers))
        snapshots.append(Snapshot(record.stacks, prizes, prizes[record.places.astype(int)], number))
    return snapshots


@dataclass(frozen=True, eq=False)
class _Record:
    stacks: Floats
    places: Floats
    listed: Floats  # the prizes as published
    label: str | None


def _contents(source: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(source, Mapping):
        yield "tournaments", source
    elif isinstance(source, str | os.PathLike):
        path = Path(source)
        files = sorted(path.glob("*.json")) if os.path.isdir(path) else [path]
        if not files or not os.path.exists(path):
            raise InputError(f"no results at {path}; {WHERE_TO_GET}")
        for file in files:
            content = read_bytes(file)
            try:
                parsed = json.loads(content)
            except (ValueError, RecursionError) as error:
                raise InputError(f"{file} is not valid JSON: {error}") from None
            yield str(file), parsed
    elif isinstance(source, Iterable):
        for item in source:
            yield from _contents(item)
    else:
        raise InputError(f"tournaments must be a path or a dict, not {quote(source)}")


def _records(name: str, content: Any) -> Iterator[_Record]:
    keys = [
        *_KEYS,
        *(["tournaments"] if isinstance(content, Mapping) and "tournaments" in content else []),
    ]
    for key in keys:
        if not isinstance(content, Mapping) or not isinstance(
            content.get(key), Sequence | np.ndarray
        ):
            raise InputError(f"{name} has no list called '{key}'")
    if len({len(content[key]) for key in keys}) > 1:
        raise InputError(f"{name}: the lists {', '.join(keys)} differ in length")
    for index, (chips, order, payouts, *label) in enumerate(
        zip(*map(content.get, keys), strict=True)
    ):
        try:
            stacks, places = as_stacks(chips), as_amounts(order, "places")
            if not np.array_equal(np.sort(places), np.arange(len(stacks))):
                raise InputError(f"places must hold each of 0 to {len(stacks) - 1} once")
            if not as_prizes(payouts, len(stacks)).any():
                raise InputError("there are no prizes left to win")
        except InputError as error:
            raise InputError(f"{name}, snapshot {index}: {error}") from None
        yield _Record(stacks, places, as_amounts(payouts, "payouts"), _label(*label))


def _label(value: Any = None) -> str | None:
    return None if value is None or value != value else str(value)


def _labels(records: Sequence[_Record]) -> list[Any]:
    """Days of one tournament share their top two prizes.

    A ladder that many events use, such as 50/30/20, shows itself by recurring with one number of
    players. There the chips in play must match too; and if that is still so, each stands alone.
    """
    labels: list[Any] = [record.label or tuple(record.listed[:2]) for record in records]
    for refine in (lambda index: records[index].stacks.sum(), lambda index: index):
        sizes: defaultdict[Any, Counter[int]] = defaultdict(Counter)
        for label, record in zip(labels, records, strict=True):
            sizes[label][len(record.stacks)] += 1
        # Two sources may each report a day, and differently.
        common = {label for label, counts in sizes.items() if max(counts.values()) > 3}
        labels = [
            (label, refine(index)) if label in common and not records[index].label else label
            for index, label in enumerate(labels)
        ]
    return labels
