"""The price of one call."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from icmstat import holdem
from icmstat._checks import Floats, InputError, as_amounts, as_count, as_number, as_stacks
from icmstat._results import Result, amount, names_of, printable
from icmstat.decisions._blinds import Blinds, Stakes, exceeds
from icmstat.decisions._pot_kernel import settle
from icmstat.decisions._valuation import ROUNDING, Valuation
from icmstat.holdem._range import as_range
from icmstat.models._registry import ModelLike

_OUTCOMES = ("fold", "win", "tie", "lose")


@dataclass(frozen=True, eq=False)
class AllIn(Result):
    """The result of ``all_in``: hero's equity in money after each outcome.

    ``chips`` holds hero's stack in the order fold, win, tie, lose. The equities needed ignore
    ties, and are 1 where a win gains nothing. With a hand and a range, ``call`` is the money that
    a call is worth on average, and ``decision`` is "call" or "fold"; otherwise both are None.
    """

    model: str
    players: int
    hero: str
    villain: str
    fold: float
    win: float
    tie: float
    lose: float
    chips: Floats
    equity_needed: float
    chip_equity_needed: float
    hands: holdem.HandEquity | None
    call: float | None
    decision: str | None

    _formats = {"chance": ".2%"}

    @property
    def risk_premium(self) -> float:
        return self.equity_needed - self.chip_equity_needed

    def to_dict(self) -> dict[str, Any]:
        money = [getattr(self, outcome) for outcome in _OUTCOMES]
        chances = {"chance": [None, *_chances(self.hands)]} if self.hands else {}
        return {"outcome": list(_OUTCOMES), "chips": self.chips, "equity": money} | chances

    def summary(self) -> str:
        text = (
            f"Hero is {self.hero} and villain {self.villain}, with {self.players:,} players left.\n"
            f"Ties aside, the call needs {self.chip_equity_needed:.2%} in chips"
        )
        if self.model != "chips":
            text += (
                f" and {self.equity_needed:.2%} under {self.model}: "
                f"a risk premium of {self.risk_premium:+.2%}"
            )
        text += "."
        if self.hands is None or self.call is None:
            return text
        chips = float(_chances(self.hands) @ self.chips[1:] - self.chips[0])
        return (
            f"{text}\nThe hand has {self.hands.equity[0]:.2%}. With ties counted, calling is worth "
            f"{amount(self.call)} against {amount(self.fold)} for folding.\n"
            f"In chips it gains {chips:+,.1f}. Decision: {self.decision}."
        )

    def _facts(self) -> dict[str, Any]:
        names = "model", "equity_needed", "chip_equity_needed", "risk_premium", "call", "decision"
        return {name: getattr(self, name) for name in names}


def all_in(
    stacks: ArrayLike,
    prizes: ArrayLike | None,
    *,
    hero: int,
    villain: int,
    small_blind: float = 0,
    big_blind: float = 0,
    ante: float = 0,
    big_blind_ante: float = 0,
    bets: ArrayLike | None = None,
    dead_money: float = 0,
    hand: str | holdem.Range | None = None,
    against: str | holdem.Range | None = None,
    others: ArrayLike = (),
    model: ModelLike = "harville",
) -> AllIn:
    """Price ``hero``'s call of ``villain``'s all-in before the flop, everyone else folding.

    Seats are indices into ``stacks``, which are counted before posting; the last two post the
    blinds. ``bets`` is each seat's bet so far, such as a raise, its blind included. ``dead_money``
    is in the pot but came from none of these stacks. ``others`` holds the stacks at other tables.
    Give hero's ``hand`` and the range it is ``against`` for a decision.

    >>> satellite = all_in([4000, 4000, 4000, 200], [1, 1, 1], hero=2, villain=0,
    ...                    hand="AA", against="random")
    >>> round(satellite.equity_needed, 3), satellite.decision
    (0.971, 'fold')
    """
    chips = as_stacks(stacks)
    hero, villain = _seat(hero, "hero", chips), _seat(villain, "villain", chips)
    if hero == villain:
        raise InputError("hero and villain are the same seat")
    if (hand is None) != (against is None):
        raise InputError("a decision needs both hand and against, the villain's range")
    valuation = Valuation.checked(len(chips), prizes, others, model)
    stakes = _add_bets(Blinds(small_blind, big_blind, ante, big_blind_ante), chips, bets)
    _check_all_can_fold(chips, stakes, hero, villain, big_blind + ante)

    places = np.full((4, len(chips)), -1, np.int8)
    places[:, hero], places[:, villain] = (-1, 0, 0, 1), (0, 1, 0, 0)
    dead = stakes.dead + as_number(dead_money, "dead_money")
    after = settle(stakes.playable, stakes.posted, dead, places)
    money = valuation.after(chips, after)[:, hero]
    hands = call = decision = None
    if hand is not None and against is not None:
        hands = holdem.equity([_range(hand, "hand"), _range(against, "against")], method="exact")
        call = float(_chances(hands) @ money[1:])
        decision = "call" if call > money[0] * (1 + ROUNDING) else "fold"
    fold, win, tie, lose = money.tolist()
    describe = partial(_describe, chips, names_of(stacks), big_blind > 0)
    return AllIn(
        model=valuation.name,
        players=valuation.players(chips),
        hero=describe(hero),
        villain=describe(villain),
        fold=fold,
        win=win,
        tie=tie,
        lose=lose,
        chips=after[:, hero],
        equity_needed=_needed(money),
        chip_equity_needed=_needed(after[:, hero]),
        hands=hands,
        call=call,
        decision=decision,
    )


def _check_all_can_fold(
    stacks: Floats, stakes: Stakes, hero: int, villain: int, forced_bet: float
) -> None:
    for seat in np.flatnonzero((stakes.posted == stakes.playable) & (stacks > 0)):
        if seat != villain:
            raise InputError(
                f"the stack of {amount(stacks[seat])} is already all-in, and cannot fold; "
                "are the stacks and the blinds in the same unit?"
            )
    largest = np.delete(stakes.posted, [hero, villain]).max(initial=0)
    if exceeds(largest, max(stakes.playable[villain], forced_bet)):
        raise InputError(f"a bet of {amount(largest)} is above the all-in, and cannot fold to it")


def _describe(stacks: Floats, names: tuple[str, ...] | None, has_blinds: bool, seat: int) -> str:
    blinds = (
        {len(stacks) - 2: "small blind, ", len(stacks) - 1: "big blind, "} if has_blinds else {}
    )
    name = printable(names[seat]) if names else f"seat {seat + 1}"
    return f"{name} ({blinds.get(seat, '')}{amount(stacks[seat])})"


def _range(hands: str | holdem.Range, name: str) -> holdem.Range:
    try:
        return as_range(hands)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _seat(index: int, name: str, stacks: Floats) -> int:
    seat = as_count(
        index, f"{name}, a seat counted from 0,", least=-len(stacks), most=len(stacks) - 1
    ) % len(stacks)
    if not stacks[seat]:
        raise InputError(f"{name} has no chips")
    return seat


def _add_bets(blinds: Blinds, stacks: Floats, bets: ArrayLike | None) -> Stakes:
    stakes = blinds.post(stacks)
    if bets is None:
        return stakes
    amounts = as_amounts(bets, "bets")
    if len(amounts) != len(stacks):
        raise InputError(f"bets has {len(amounts):,} entries for {len(stacks):,} seats")
    if (over := amounts > stacks).any():
        seat = over.argmax()
        raise InputError(
            f"a bet of {amount(amounts[seat])} is above its stack, {amount(stacks[seat])}"
        )
    return stakes._replace(posted=np.clip(amounts + blinds.ante, stakes.posted, stakes.playable))


def _needed(values: Floats) -> float:
    fold, win, _, lose = values
    if win - max(fold, lose) <= ROUNDING * win:
        return 1.0
    return max(float((fold - lose) / (win - lose)), 0.0)


def _chances(hands: holdem.HandEquity) -> Floats:
    return np.array([hands.win[0], hands.tie[0], hands.win[1]])
