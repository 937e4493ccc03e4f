import numpy as np
import pytest
from oracles import FOUR, FOUR_HARVILLE, HUNDRED, ladder

import icmstat


def alarms(stacks, prizes, replicates, **options):
    exact, rng = icmstat.equity(stacks, prizes), np.random.default_rng(1)
    sims = (icmstat.simulate(stacks, prizes, rng=rng, **options) for _ in range(replicates))
    return np.mean(
        [not icmstat.compare(sim, reference=exact, alpha=0.05).consistent for sim in sims]
    )


@pytest.mark.parametrize(
    ("stacks", "prizes"),
    [(FOUR, FOUR), (HUNDRED, ladder(3)), ([1e5, 1e5, *[1] * 40], [10, 1])],
    ids=["four", "hundred", "rare cashes"],
)
def test_false_alarms_stay_within_alpha(stacks, prizes):
    allowance = 2 * (0.05 * 0.95 / 600) ** 0.5
    assert alarms(stacks, prizes, 600, method="plain", trials=2000) <= 0.05 + allowance


def test_the_chip_duel_is_caught():
    assert alarms(FOUR, FOUR, 20, model="ruin", trials=20_000) == 1


def test_the_columns_and_the_verdict():
    sim = icmstat.simulate(FOUR, FOUR, model="ruin", rng=1)
    check = icmstat.compare(sim)
    assert check.exact == pytest.approx(FOUR_HARVILLE)
    assert check.difference == pytest.approx(sim.equity - FOUR_HARVILLE)
    assert check.z == pytest.approx(check.difference / sim.standard_error)
    assert "Differs from exact Harville" in str(check)
    assert "player 4" in check.summary()


def test_the_pvalue_is_corrected_for_the_number_of_players():
    sim = icmstat.simulate(FOUR, FOUR, trials=10**6, rng=1)
    shifted = sim.equity + [3 * sim.standard_error[0], 0, 0, 0]  # noqa: RUF005
    assert icmstat.compare(sim, reference=shifted).pvalue == pytest.approx(4 * 0.0027, rel=0.03)


def test_a_sure_prize_agrees_only_with_itself():
    sim = icmstat.simulate([3, 2, 1], [0.1, 0.1, 0.1], rng=1)
    assert icmstat.compare(sim).pvalue == 1
    wrong = icmstat.compare(sim, reference=[0.1, 0.1, 0.2])
    assert wrong.pvalue == 0
    assert np.isfinite(wrong.z).all()


@pytest.mark.parametrize("method", ["plain", "conditional"])
def test_players_who_have_not_hit_a_top_prize_raise_no_alarm(method):
    field, prizes = icmstat.fields.estimate(2500, 1e8), np.arange(1, 376) ** -0.9
    assert alarms(field, prizes, 40, method=method, trials=3000, places=0) <= 0.1


@pytest.mark.parametrize("method", ["plain", "conditional", "sobol"])
def test_bias_spread_over_many_players_is_caught(method):
    field, prizes = icmstat.fields.estimate(3000, 1e8), ladder(450)
    sim = icmstat.simulate(field, prizes, method=method, trials=8192, rng=1)
    assert icmstat.compare(sim).consistent
    check = icmstat.compare(sim, reference=icmstat.Harville(1.02))
    assert not check.consistent
    assert ("larger stacks get less" in check.summary()) == (method == "plain")


@pytest.mark.parametrize("method", ["plain", "conditional"])
def test_the_trend_has_its_true_error(method):
    sims = [
        icmstat.simulate(HUNDRED, ladder(15), method=method, trials=500, rng=s) for s in range(400)
    ]
    spread = np.std([sim._trend.mean for sim in sims])
    assert spread == pytest.approx(sims[0]._trend.spread[0] / 500**0.5, rel=0.2)


def test_an_agreement_states_what_it_could_have_shown():
    sim = icmstat.simulate([1, 1], [1], trials=10_000, rng=1)
    resolution = icmstat.compare(sim).resolution
    for factor, consistent in (0.9, True), (1.1, False):
        shifted = sim.equity + np.array([0.5, -0.5]) * factor * resolution
        assert icmstat.compare(sim, reference=shifted).consistent == consistent
    weak = icmstat.compare(icmstat.simulate(np.arange(500, 1000), ladder(75), trials=800, rng=1))
    assert weak.resolution > 0.5 and "proves little" in weak.summary()
