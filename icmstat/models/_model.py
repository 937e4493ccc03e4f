"""The one protocol behind which every model stands."""

import math
from functools import partial
from typing import ClassVar, cast

import numpy as np
from numpy.typing import ArrayLike

from icmstat._checks import (
    MAX_TABLE_CELLS,
    Floats,
    InputError,
    Integers,
    NoExactSolver,
    as_count,
    as_stacks,
    check_choice,
)
from icmstat.models._orders import OrderTally, Tournament, order_sampler
from icmstat.sampling._engine import Sampler, check_affordable
from icmstat.sampling._seeds import as_generator


class Model:
    """A rule that turns chips into places. Subclass it to use a model of your own.

    Define ``equity`` or ``finish_probabilities`` for exact results, and ``draw_orders`` for
    simulation. icmstat checks the input and settles players without chips first, so these get
    an array of two or more positive stacks, and no more prizes or places than players.

    >>> import icmstat
    >>> class Proportional(icmstat.Model):
    ...     def equity(self, stacks, prizes):
    ...         return prizes.sum() * stacks / stacks.sum()
    >>> icmstat.equity([6000, 4000], [70, 30], model=Proportional())
    array([60., 40.])
    """

    # Past this many players, work on thousands of tables simulates: solving would be slower.
    _most_players_in_bulk: ClassVar[float] = math.inf

    @property
    def name(self) -> str:
        """What results and figures call the model."""
        return type(self).__name__

    def finish_probabilities(self, stacks: Floats, places: int) -> ArrayLike:
        """Return ``[player, place]`` for the first ``places`` places."""
        raise NoExactSolver(
            f"{self.name} has no exact solver for places: it does not define "
            "finish_probabilities. If it defines draw_orders, use simulate"
        )

    def equity(self, stacks: Floats, prizes: Floats) -> ArrayLike:
        """Return each player's expected prize."""
        return self._solve_places(stacks, len(prizes)) @ prizes

    def draw_orders(
        self, stacks: Floats, places: int, trials: int, rng: np.random.Generator
    ) -> ArrayLike:
        """Return ``[trial, place]``: the index of the player in each of the first places."""
        raise InputError(f"{self.name} cannot be simulated: it does not define draw_orders")

    # icmstat calls the three methods below. Here they check what a user's model returns.

    def _solve_places(self, stacks: Floats, places: int) -> Floats:
        table = self.finish_probabilities(stacks.copy(), places)
        chances = self._checked(table, (len(stacks), places), "finish_probabilities")
        if np.abs(chances - 0.5).max() > 0.5 + 1e-9:
            raise InputError(f"{self.name}.finish_probabilities returned a value outside 0 to 1")
        return chances

    def _solve_tables(self, tables: Floats, prizes: Floats) -> Floats:
        rows = (self.equity(stacks.copy(), prizes.copy()) for stacks in tables)
        return np.array([self._checked(row, tables.shape[1:], "equity") for row in rows])

    def _sampler(self, tournament: Tournament, method: str) -> Sampler:
        check_choice(method, f"the method for {self.name}", ("auto", "plain"))
        fill = partial(self._fill_orders, tournament.stacks)
        return order_sampler(tournament, "plain", fill, 1e-7 * tournament.players)

    def _fill_orders(self, stacks: Floats, orders: Integers, rng: np.random.Generator) -> None:
        trials, places = orders.shape
        drawn = self.draw_orders(stacks.copy(), places, trials, rng)
        ranked = np.sort(self._checked(drawn, orders.shape, "draw_orders"))
        known = (ranked >= 0) & (ranked < len(stacks)) & (ranked % 1 == 0)
        if not known.all() or not np.diff(ranked).all():
            raise InputError(
                f"each row from {self.name}.draw_orders must hold different players, "
                f"numbered 0 to {len(stacks) - 1}"
            )
        orders[:] = drawn

    def _checked(self, values: ArrayLike, shape: tuple[int, ...], method: str) -> Floats:
        array = np.asarray(values, dtype=float)
        if array.shape != shape:
            raise InputError(f"{self.name}.{method} returned shape {array.shape}, not {shape}")
        if not np.isfinite(array).all():
            raise InputError(f"{self.name}.{method} returned a value that is not finite")
        return array


class BuiltInModel(Model):
    """Implements the internal methods directly. Its public ones check their input first."""

    def __init_subclass__(cls) -> None:
        if BuiltInModel not in cls.__bases__:
            # The compiled paths would pass over the subclass's methods without a word.
            raise TypeError("a built-in model cannot be subclassed; subclass icmstat.Model")

    def finish_probabilities(self, stacks: ArrayLike, places: int) -> Floats:
        from icmstat.models._exact import finish_probabilities

        return finish_probabilities(stacks, places=places, model=self)

    def equity(self, stacks: ArrayLike, prizes: ArrayLike) -> Floats:
        from icmstat.models._exact import equity

        return equity(stacks, prizes, model=self)

    def draw_orders(
        self, stacks: ArrayLike, places: int, trials: int, rng: np.random.Generator
    ) -> Integers:
        chips = as_stacks(stacks)
        if len(chips) < 2 or not chips.all():
            raise InputError("draw_orders takes two or more stacks, all above 0")
        places = as_count(places, "places", most=len(chips))
        trials = as_count(trials, "trials", most=MAX_TABLE_CELLS // places)
        orders = np.empty((trials, places), np.int32)
        sampler = self._sampler(Tournament(chips, np.ones(1), places), "auto")
        check_affordable(sampler, trials)
        cast(OrderTally, sampler.draw).fill(orders, as_generator(rng))
        return orders
