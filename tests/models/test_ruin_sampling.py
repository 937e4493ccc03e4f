import numpy as np
import pytest
from oracles import (
    FOUR,
    FOUR_HARVILLE,
    HUNDRED,
    RUIN_AT_20_CHIPS,
    RUIN_AT_40_CHIPS,
    frequencies_match,
    within_noise,
)

import icmstat


def ruin(stacks, prizes, method, trials, rng=1):
    return icmstat.simulate(
        stacks, prizes, model="ruin", method=method, trials=trials, rng=rng, workers=2
    )


def test_the_literal_duel_matches_exact_ruin_and_not_harville():
    sim = ruin([1, 2, 3], [3, 2, 1], "chips", 1_000_000)
    truth = np.array([[1576, 2072, 5808], [3152, 3856, 2448], [4728, 3528, 1200]]) / 9456
    assert frequencies_match(sim.finish_probabilities, truth, sim.trials)
    harville = icmstat.finish_probabilities([1, 2, 3])
    assert not frequencies_match(sim.finish_probabilities, harville, sim.trials)
    sim = ruin([10, 6, 3, 1], FOUR, "chips", 500_000)
    assert within_noise(sim.equity, RUIN_AT_20_CHIPS, sim.standard_error)


def test_the_diffusion_matches_exact_ruin_and_the_literal_duel():
    sim = ruin([20, 12, 6, 2], FOUR, "diffusion", 2_000_000)
    assert within_noise(sim.equity, RUIN_AT_40_CHIPS, sim.standard_error)
    assert not within_noise(sim.equity, FOUR_HARVILLE, sim.standard_error)
    literal = ruin([20, 12, 6, 2], FOUR, "chips", 2_000_000, rng=2)
    assert within_noise(
        sim.equity, literal.equity, np.hypot(sim.standard_error, literal.standard_error)
    )


def test_the_diffusion_matches_three_players():
    sim = ruin([25, 87, 88], [50, 30, 20], "diffusion", 2_000_000)
    assert within_noise(
        sim.equity, [25.3340800712, 37.2680443353, 37.3978755935], sim.standard_error
    )


def test_the_diffusion_gives_first_place_by_chip_share():
    sim = ruin(HUNDRED, [1], "diffusion", 6000)
    tenths = sim.finish_probabilities.reshape(10, 10).sum(axis=1)
    for power, matches in (1, True), (1.2, False):
        share = (HUNDRED**power).reshape(10, 10).sum(axis=1) / (HUNDRED**power).sum()
        assert frequencies_match(tenths, share, sim.trials) is matches


def test_the_diffusion_keeps_tiny_stacks_beside_a_huge_one():
    # Two short stacks play in a 60-degree wedge, where the exit side is linear in the angle.
    sim = ruin([1e15, 1, 3], [0, 1], "diffusion", 200_000)
    second = np.arctan2(np.sin(np.pi / 3), 3 + np.cos(np.pi / 3)) / (np.pi / 3)
    assert within_noise(sim.equity, [0, second, 1 - second], sim.standard_error)


def test_auto_picks_by_cost():
    assert ruin([10, 6, 3, 1], FOUR, "auto", 10).method == "chips"
    assert ruin([10, 6, 3, 0.5], FOUR, "auto", 10).method == "diffusion"
    assert ruin(FOUR, FOUR, "auto", 10).method == "diffusion"


def test_the_literal_duel_refuses_hours_and_fractions():
    with pytest.raises(icmstat.InputError, match="days.*'diffusion'"):
        ruin(HUNDRED, FOUR, "chips", 100_000)
    with pytest.raises(icmstat.InputError, match="years.*'diffusion'"):
        ruin([1e90, 1e90], FOUR, "chips", 2)
    with pytest.raises(icmstat.InputError, match="whole chips.*0.5"):
        ruin([3, 0.5], FOUR, "chips", 10)
