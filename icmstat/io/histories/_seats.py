"""Seat lines pasted without their hand's header."""

import re

from icmstat._checks import InputError, as_stacks, quote
from icmstat.io._named import Stacks, named_stacks
from icmstat.io._numbers import Cell, parse_amounts
from icmstat.io.histories import _sites
from icmstat.io.histories._sites import NAME, NUMBER

_MONEY = rf"[^\w\s(]?{NUMBER}[kKmM]?(?: ?[^\w\s(),%])?"
_LAYOUTS = [
    re.compile(rf"^ {{0,9}}Seat \d{{1,7}}{layout} *$", re.MULTILINE)
    for layout in (
        rf": {NAME} \((?P<stack>[^()\n]{{1,30}}?) in chips(?:, (?P<bounty>{_MONEY}) bounty)?.*",
        # A summary's seat lines put winnings in brackets.
        rf": {NAME}(?<! collected)(?<! won) \( ?(?P<stack>{_MONEY})(?:, (?P<bounty>{_MONEY}) bounty)?"
        r" ?\)(?:\.| - .*|,? is sitting out)?",
        rf" ?[-–:] {NAME}, (?P<stack>{_MONEY})",
    )
]
_SEAT = re.compile(r"Seat (\d{1,7}) ?[-–:]")
_SUMMARY = re.compile(r"(?i)(?:\*\*|--) summary")
_LEVEL = re.compile(r"Trny:|Blinds")


def holds_seats(text: str) -> bool:
    return "Seat " in text and any(layout.search(text) for layout in _LAYOUTS)


def read_seats(text: str, name: str, decimal: str | None) -> Stacks:
    """Take the seats as listed, or in order of play if a big blind is posted below them."""
    seats: dict[str, tuple[re.Match[str], str]] = {}
    below: list[tuple[str, str]] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        where = f"{name}, line {number}"
        match = next(filter(None, (layout.match(line) for layout in _LAYOUTS)), None)
        if not (seat := _SEAT.match(line)):
            if seats and line:
                below.append((line, where))
        elif below and any(_SUMMARY.search(each) for each, _ in below) and not match:
            continue
        elif below or seat[1] in seats:
            raise InputError(
                f"{where} starts another list of seats; paste one table, or whole hands"
            )
        elif not _sites.NOT_DEALT_IN.search(line) or match:
            if not match:
                raise InputError(f"{where}: {quote(line)} is not a seat with a name and a stack")
            seats[seat[1]] = match, where

    rows = list(seats.values())
    first = _first_to_act([match["name"] for match, _ in rows], below)
    rows = rows[first:] + rows[:first]
    chips = parse_amounts([Cell(match["stack"], where) for match, where in rows], decimal)
    heads = [Cell(match.groupdict().get("bounty") or "0", where) for match, where in rows]
    bounties = parse_amounts(heads, decimal)
    names = [match["name"] for match, _ in rows]
    return named_stacks(as_stacks(chips), names, bounties if any(bounties) else None)


def _first_to_act(names: list[str], below: list[tuple[str, str]]) -> int:
    blinds: dict[str, int] = {}
    for line, where in below:
        if _sites.DEAL.search(line) or _sites.AFTER_FIRST_ROUND.search(line):
            break
        if posts := list(filter(None, (site.post.match(line) for site in _sites.SITES))):
            if not (post := next((each for each in posts if each["name"] in names), None)):
                raise InputError(f"{where}: {quote(posts[0]['name'])} posts, but has no seat line")
            blinds[post["kind"]] = names.index(post["name"])
        elif re.search(r"\d", line) and not (_LEVEL.match(line) or line.startswith(tuple(names))):
            raise InputError(f"{where}: {quote(line)} is neither a seat nor a post; remove it")
    if "big blind" not in blinds:
        return 0
    big = blinds["big blind"]
    if (blinds.get("small blind", big - 1) + 1) % len(names) != big:
        raise InputError(
            f"{below[0][1]}: the blinds are not posted by neighbours; paste the whole hand"
        )
    return big + 1
