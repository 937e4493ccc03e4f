from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from oracles import FOUR, gamma_field, ladder

import icmstat


def slope_in_fractions(stacks, prizes, player, strength=lambda stacks: stacks):
    """Harville over every order, with a step too small for any double to notice."""

    def equity(won):
        rest = sum(stacks) - stacks[player]
        moved = [stack * (1 - won / rest) for stack in stacks]
        moved[player] = stacks[player] + won
        weights, total = strength(moved), 0
        for order in permutations(range(len(stacks))):
            chance = Fraction(1)
            for place, each in enumerate(order):
                chance *= weights[each] / sum(weights[other] for other in order[place:])
            total += chance * [*prizes, 0, 0, 0, 0][order.index(player)]
        return total

    step = Fraction(1, 10**30)
    return float((equity(step) - equity(-step)) / (2 * step))


def test_the_reference_values():
    expected = [0.3369345, 0.4386982, 0.6611001, 1.0493443]
    assert_allclose(icmstat.chip_value(FOUR, FOUR), expected, atol=5e-8)


@pytest.mark.parametrize("solver", ["subsets", "quadrature"])
@pytest.mark.parametrize("prizes", [[50, 30, 20], [1], [1, 1, 1], [9, 5, 4, 3], [1, 5, 2, 7]])
@pytest.mark.parametrize(
    "stacks", [FOUR, [3, 1], [10**6, 10**6, 7, 1], [10**15, 2, 1], [10**6, 2, 1]]
)
def test_harville_matches_fractions(stacks, prizes, solver):
    expected = [slope_in_fractions(stacks, prizes, player) for player in range(len(stacks))]
    values = icmstat.chip_value(stacks, prizes, model=icmstat.Harville(solver=solver))
    assert_allclose(values, expected, rtol=1e-7, atol=1e-7 * max(prizes) / sum(stacks))


def test_skill_and_the_exponent_count():
    def strength(stacks):
        return [skill * stack**2 for skill, stack in zip([1, 2, 1, 5], stacks, strict=True)]

    values = icmstat.chip_value(FOUR, FOUR, model=icmstat.Harville(2, skill=[1, 2, 1, 5]))
    assert_allclose(values, [slope_in_fractions(FOUR, FOUR, each, strength) for each in range(4)])


def test_thousands_of_players_match_the_linear_ladder():
    # A prize of 1 for each player outlasted is worth the sum of s / (s + other).
    stacks = np.append(gamma_field(2999), 1)
    values = icmstat.chip_value(stacks, np.arange(len(stacks), 0, -1))
    for player in 0, stacks.argmax(), -1:
        own, others = stacks[player], np.delete(stacks, player)
        expected = (others / (own + others) ** 2).sum() * stacks.sum() / others.sum()
        assert values[player] == pytest.approx(expected, rel=1e-8)


def test_differences_agree_with_the_formula_on_a_batch():
    class Wrapper(icmstat.Model):
        def equities(self, tables, prizes):
            return icmstat.equity(tables, prizes)

    tables = gamma_field(90).reshape(3, 30)
    tables[1, 4] = 0
    values = icmstat.chip_value(tables, ladder(9))
    assert_allclose(icmstat.chip_value(tables, ladder(9), model=Wrapper()), values, rtol=1e-6)
    assert values[1, 4] == 0


@pytest.mark.parametrize("model", ["harville", "weitzman", "ruin", "chop"])
@pytest.mark.parametrize("stacks", [[6, 4], [600, 300, 100], [6, 4, 3, 2, 1]])
def test_when_the_winner_takes_all_every_chip_is_worth_the_same(stacks, model):
    assert_allclose(icmstat.chip_value(stacks, [100], model=model), 100 / sum(stacks), rtol=1e-7)


def test_a_winner_gains_nothing_and_huge_fields_are_refused():
    assert icmstat.chip_value([5, 0], [2, 1]).tolist() == [0, 0]
    with pytest.raises(icmstat.InputError, match="20,000"):
        icmstat.chip_value(np.ones(20_001), [1], model="chop")
