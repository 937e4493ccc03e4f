"""The state of one table, and how a hand changes it."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from icmstat._checks import Floats, Integers
from icmstat.decisions._blinds import Stakes
from icmstat.decisions._pot_kernel import settle

# In ``places``, a seat that is not in the showdown.
FOLDED = -1


@dataclass(frozen=True, eq=False)
class Table:
    """Seats run from first to act to the big blind. Tables that are alike compare equal."""

    stacks: Floats
    players: Integers  # who sits in each seat: an index into the stacks that the user gave

    @classmethod
    def first(cls, stacks: Floats) -> Self:
        return cls(stacks, np.arange(len(stacks)))

    def __len__(self) -> int:
        return len(self.stacks)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def settle(self, stakes: Stakes, places: Integers) -> "Settlement":
        """Play out ``places[outcome, seat]``, each hand's rank at showdown, from 0 for the best."""
        settled = settle(*stakes, self.stacks, places)
        return Settlement(self, settled[0], Knockouts(*settled[1:]))

    def _key(self) -> tuple[bytes, ...]:
        return self.stacks.tobytes(), self.players.tobytes()


class Knockouts(NamedTuple):
    """Who knocked out whom, in parallel arrays with an entry for each loser and winner.

    The credit goes to the winner of the pot that held the loser's last chips. Ties share it.
    """

    outcome: Integers
    loser: Integers
    winner: Integers
    share: Floats


@dataclass(frozen=True, eq=False)
class Settlement:
    """The ways that one hand may end."""

    before: Table
    stacks: Floats  # [outcome, seat]
    knockouts: Knockouts

    def next_table(self, outcome: int) -> tuple[Table, Integers]:
        """Return the table of the next hand, and which of this hand's seats fills each of its own.

        The first seat still in takes the big blind.
        """
        stacks = self.stacks[outcome]
        live = stacks.nonzero()[0]
        seats = np.concatenate([live[1:], live[:1]])
        return Table(stacks[seats], self.before.players[seats]), seats
