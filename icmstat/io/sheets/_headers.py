"""What the columns of a chip count or a payout table are called."""

import re
from collections.abc import Sequence
from itertools import accumulate

_ROLES = {
    "stack": r"(chip ?)?(chips?|stacks?|counts?)( size)?|fichas|jetons|tapis",
    "prize": (
        r"prizes?|payouts?|pays?|paid|winnings|money|amount|cash|award"
        r"|preis(geld)?|premios?|gains?"
    ),
    "bounty": r"bounty|bounties|ko|heads?",
    "percent": r"percent(age)?|pct|share|%",
    "name": r"players?|names?|nick(name)?|(user|screen) ?name|spieler|joueur|jugador",
    "place": r"places?|pos(ition)?s?|rank(ing)?|finish|from|platz|#|no",
    "last place": r"to|through|until",
    "other": r"seat|table|country|bbs?|big blinds?|total|id",
}
_WORDS = {role: re.compile(rf"(?<![a-z])(?:{words})(?![a-z])") for role, words in _ROLES.items()}
# A column with one of these words is derived from the amounts, or from an earlier count.
_DERIVED = re.compile(
    r"\b(bbs?|blinds?|change|average|avg|start(ing)?|previous|rank|bounty|pool)\b"
)
_LONGEST_HEADING = 60


def names_a_column(text: str) -> bool:
    return not re.search(r"\d", text) and any(fit(text, role) for role in _ROLES)


def is_heading(words: Sequence[str]) -> bool:
    """Do these words name several columns, as "name chips" does and "chip count" does not?"""
    roles = [{role for role in _ROLES if fit(word, role)} for word in words]
    return all(roles) and len(set().union(*roles)) > 1


def fit(heading: str, role: str) -> int:
    """Score a heading for a role: 3 for its very name, 2 or 1 for a phrase with it, else 0."""
    if len(heading) > _LONGEST_HEADING:
        return 0
    text = " ".join(re.sub(r"[^\w%#]|_", " ", heading.casefold()).split())
    if _WORDS[role].fullmatch(text):
        return 3
    if role == "bounty":  # a currency may follow, but "Bounties won" is another thing
        return 2 * bool(re.fullmatch(rf"(current )?({_ROLES[role]})( value| usd| eur| gbp)?", text))
    if not _WORDS[role].search(text) or role == "last place":
        return 0
    if role in ("stack", "prize") and (_DERIVED.search(text) or _WORDS["percent"].search(text)):
        return 0
    return 1 if "total" in text else 2


def best_columns(headings: Sequence[str], role: str) -> list[int]:
    scores = [fit(heading, role) for heading in headings]
    return [column for column, score in enumerate(scores) if score == max(scores) > 0]


def about_players(headings: Sequence[str]) -> list[int]:
    """List a chip count's columns, such as "BBs" and "% of chips", that cannot be its prizes.

    A column of places to the right of the stacks starts another table.
    """
    if not (stacks := best_columns(headings, "stack")):
        return []
    places = (at for at in best_columns(headings, "place") if at > stacks[0])
    return [
        at
        for at, heading in enumerate(headings[: next(places, None)])
        if any(fit(heading, role) for role in ("percent", "bounty", "other"))
        and not re.search(rf"(?i)\b(pool|{_ROLES['prize']})\b", heading)
    ]


def other_table(headings: Sequence[str], column: int, noun: str) -> list[int]:
    """List the columns of the payouts that stand beside a chip count, or the reverse."""
    if noun == "stacks":
        beside = best_columns(headings, "prize") or best_columns(headings, "percent")
    else:
        beside = best_columns(headings, "stack")
    if not (beside := [at for at in beside if at != column]) or column >= len(headings):
        return []
    stack, prize = (column, beside[-1]) if noun == "stacks" else (beside[0], column)
    places = best_columns(headings, "place")
    # A table starts at an empty column, or at places between the stacks and the prizes.
    starts = (not text or (at in places and stack < at < prize) for at, text in enumerate(headings))
    table_of = list(accumulate(map(int, starts)))
    if noun == "stacks" and table_of[stack] == table_of[prize]:
        return [prize]
    ours = [at for at, table in enumerate(table_of) if table == table_of[column]]
    if noun == "stacks":
        ours += best_columns(headings, "name")
    elif not set(places) & set(ours):  # the labels of their totals are then the players'
        return []
    theirs = table_of[prize if noun == "stacks" else stack]
    return [at for at, table in enumerate(table_of) if table == theirs and at not in ours]
