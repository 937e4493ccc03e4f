import numpy as np
import pytest
from oracles import FOUR, gamma_field, ladder
from scipy import stats

import icmstat
from icmstat.sampling._estimate import Estimate, Tally


def coverage(stacks, prizes, replicates, sampled=None, **options):
    truth, rng, covered = icmstat.equity(stacks, prizes), np.random.default_rng(1), 0
    for _ in range(replicates):
        sim = icmstat.simulate(sampled or stacks, prizes, rng=rng, **options)
        low, high = sim.confidence_interval()
        covered += (low <= truth) & (truth <= high)
    return covered / replicates


def test_intervals_cover_93_to_97_percent():
    # With 2,000 replicates, that band is four standard errors either side of 95%.
    for stacks, prizes in (FOUR, FOUR), (gamma_field(9), ladder(3)):
        covered = coverage(stacks, prizes, 2000, method="plain", trials=4000)
        assert ((covered > 0.93) & (covered < 0.97)).all()


def test_intervals_miss_when_the_sampler_is_biased():
    assert coverage(FOUR, FOUR, 200, [5000, 3000, 1500, 560], method="plain", trials=4000)[3] < 0.8


@pytest.mark.parametrize("short", [0.01, 1, 5])
def test_intervals_hold_for_a_player_who_almost_never_cashes(short):
    covered = coverage([5000, 3000, 1500, short], [100, 10], 500, method="plain", trials=1000)
    assert covered[3] > 0.93


def test_a_player_who_never_cashed_still_has_an_error():
    sim = icmstat.simulate([1e9, 1e9, 1], [100], method="plain", trials=1000, rng=1)
    assert (sim.equity[2], sim.standard_error[2]) == (0, pytest.approx(0.1))


@pytest.mark.parametrize("trials", [20, 10**4, 10**10])
@pytest.mark.parametrize("share", [0, 1e-4, 0.3, 0.95, 1])
def test_all_or_nothing_trials_give_clopper_pearson(trials, share):
    wins = round(share * trials)
    sums = np.array([float(wins)])
    tally = Tally.from_sums(trials, sums, sums, sums)
    estimate = Estimate.from_tally(tally, np.zeros(1), np.ones(1))
    low, high = estimate.interval(0.9)
    expected_low = stats.beta.ppf(0.05, wins, trials - wins + 1) if wins else 0
    expected_high = stats.beta.isf(0.05, wins + 1, trials - wins) if wins < trials else 1
    width = expected_high - expected_low
    assert (low[0], high[0]) == pytest.approx((expected_low, expected_high), abs=1e-4 * width)
    if 0 < wins < trials:
        assert [estimate.pvalues(low)[0], estimate.pvalues(high)[0]] == pytest.approx(
            [0.1] * 2, 1e-3
        )
