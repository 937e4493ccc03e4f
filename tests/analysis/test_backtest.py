import json

import numpy as np
import pytest
from oracles import synthetic_tournaments

import icmstat


def test_the_error_matches_a_count_by_hand():
    data = {"chip_counts": [[3, 1], [1, 1]], "places": [[1, 0], [0, 1]], "payouts": [[8], [6, 2]]}
    result = icmstat.backtest(data, "harville")
    assert result.error == pytest.approx([(0.75**2 + 0.25**2) / 2])
    assert (result.players, result.snapshots, result.tournaments) == (4, 2, 2)


def test_the_true_exponent_is_found_and_beats_the_rest():
    result = icmstat.backtest(
        synthetic_tournaments(500, 2.0), ["harville"], fit_exponent=True, rng=1
    )
    assert result.exponent == pytest.approx(2.0, abs=0.35)
    assert result.difference[-1] < -result.difference_margin[-1] < 0
    assert "more than chance" in result.summary()


def test_fitting_gains_nothing_when_harville_is_true():
    result = icmstat.backtest(synthetic_tournaments(300), ["harville"], fit_exponent=True, rng=1)
    assert result.difference[-1] > -result.difference_margin[-1]


def test_repeating_each_tournament_does_not_narrow_the_interval():
    once = synthetic_tournaments(50)
    twice = {key: values * 2 for key, values in once.items()}
    twice["chip_counts"] = [*once["chip_counts"], *(2 * np.array(once["chip_counts"]))]
    single, double = (icmstat.backtest(data, ["harville", "chop"]) for data in (once, twice))
    assert (double.snapshots, double.tournaments) == (100, 50)
    assert double.error_margin == pytest.approx(single.error_margin)
    assert double.difference_margin == pytest.approx(single.difference_margin)


def test_a_shared_ladder_is_not_taken_for_one_tournament():
    data = synthetic_tournaments(20) | {"payouts": [[50, 30, 20]] * 20}
    assert icmstat.backtest(data, "chop").tournaments == 20
    assert icmstat.backtest(data | {"tournaments": ["a", "b"] * 10}, "chop").tournaments == 2


def test_sampling_noise_is_taken_out_of_a_simulated_models_error():
    class Sampled(icmstat.Model):
        def draw_orders(self, stacks, places, trials, rng):
            return (rng.standard_exponential((trials, len(stacks))) / stacks).argsort()[:, :places]

    result = icmstat.backtest(
        synthetic_tournaments(400), ["harville", Sampled()], trials=100, rng=1
    )
    assert abs(result.difference[1]) < 2 * result.difference_margin[1]
    uncorrected = np.mean((result.predicted[1] - result.won) ** 2)
    assert uncorrected / result.error[1] == pytest.approx(1.01, abs=0.003)


def test_files_are_read_and_duplicates_dropped(tmp_path):
    for name in "a.json", "b.json":
        (tmp_path / name).write_text(json.dumps(synthetic_tournaments(5)))
    with pytest.warns(icmstat.InputWarning, match="dropped 5 of 10"):
        assert len(icmstat.read_tournaments(tmp_path)) == 5
    (tmp_path / "b.json").write_text("{")
    with pytest.raises(icmstat.InputError, match="b.json is not valid JSON"):
        icmstat.read_tournaments(tmp_path)
    with pytest.raises(icmstat.InputError, match="uoftcprg/icmpp"):
        icmstat.read_tournaments(tmp_path / "missing")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"places": None}, "no list called 'places'"),
        ({"places": []}, "differ in length"),
        ({"places": [[1, 2, 3, 4, 5, 6]] * 2}, "snapshot 0: places must hold each of 0 to 5"),
        ({"payouts": [[1], [0]]}, "snapshot 1: there are no prizes"),
        ({"tournaments": [1, 1]}, "two tournaments"),
    ],
)
def test_bad_data_is_named(change, message):
    with pytest.raises(icmstat.InputError, match=message):
        icmstat.backtest(synthetic_tournaments(2) | change)
