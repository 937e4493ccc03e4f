"""Repeats, snapshots passed directly, the log score, and seeds."""

import json
import math
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from oracles import synthetic_tournaments

import icmstat

TWO = {"chip_counts": [[3, 2, 1], [1, 1]], "places": [[1, 2, 0], [0, 1]], "payouts": [[8], [6, 2]]}


class Sampled(icmstat.Model):
    def draw_orders(self, stacks, places, trials, rng):
        return (rng.standard_exponential((trials, len(stacks))) / stacks).argsort()[:, :places]


def one_table(count):
    stacks = np.array([5000, 3000, 1500, 500])
    places = Sampled().draw_orders(stacks, 4, count, np.random.default_rng(1)).argsort()
    return {"chip_counts": [stacks] * count, "places": places, "payouts": [[50, 30, 20]] * count}


def test_dropped_repeats_are_counted_and_warned_of():
    data = one_table(1500)
    distinct = len(np.unique(data["places"], axis=0))
    with pytest.warns(icmstat.InputWarning, match="of 1,500 snapshots.*keep_repeats=True"):
        result = icmstat.backtest(data, "harville")
    assert (result.snapshots, result.dropped) == (distinct, 1500 - distinct)
    assert f"repeats: {result.dropped:,}" in result.summary()
    assert icmstat.backtest(data, "harville", keep_repeats=False).dropped == result.dropped
    kept = icmstat.backtest(data, ["harville", "weitzman"], keep_repeats=True)
    assert (kept.snapshots, kept.tournaments, kept.dropped) == (1500, 1500, 0)
    assert kept.difference[1] > -kept.difference_margin[1]


@pytest.mark.filterwarnings("error")
def test_one_repeat_in_a_hundred_is_counted_without_a_warning():
    data = {key: values + values[:1] for key, values in synthetic_tournaments(99).items()}
    assert icmstat.backtest(data, "chop").dropped == 1


def test_snapshots_are_all_kept_with_their_places_and_any_numbers():
    snapshots = icmstat.read_tournaments(TWO)
    assert [each.places.tolist() for each in snapshots] == TWO["places"]
    far = [replace(each, tournament=10**12 - each.tournament) for each in snapshots]
    result = icmstat.backtest(far * 3, "harville", keep_repeats=False)
    assert (result.snapshots, result.tournaments, result.dropped) == (6, 2, 0)
    assert result.error == pytest.approx(icmstat.backtest(TWO, "harville").error)
    assert icmstat.backtest([*snapshots, TWO], "chop").tournaments == 4


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"won": [6]}, "snapshot 1: won has 1 entries"),
        ({"won": [2, 6]}, "prizes of the places"),
        ({"places": [1, 2]}, "each of 0 to 1"),
        ({"places": None}, "snapshot 1 has none"),
        ({"prizes": [0]}, "no prizes"),
        ({"tournament": [1]}, "whole number"),
    ],
)
def test_a_bad_snapshot_is_named(change, message):
    first, second = icmstat.read_tournaments(TWO)
    with pytest.raises(icmstat.InputError, match=message):
        icmstat.backtest([first, replace(second, **change)], "harville", score="log")


def test_the_log_score_matches_a_count_of_orders():
    stacks, table = [3, 2, 1], np.zeros((3, 3))
    for a, b, c in permutations(range(3)):
        table[[a, b, c], [0, 1, 2]] += stacks[a] / 6 * stacks[b] / (6 - stacks[a])
    expected = -math.log(table[0, 1] * table[1, 2] * table[2, 0] * 0.5 * 0.5) / 5
    result = icmstat.backtest(TWO, "harville", score="log")
    assert result.error == pytest.approx([expected])
    assert result.predicted == pytest.approx(icmstat.backtest(TWO, "harville").predicted)


def test_a_simulated_log_score_has_no_bias_from_noise():
    count, trials = 1000, 100
    places = np.arange(12)
    won = 1.0 * (places == 0)
    level = [icmstat.Snapshot(np.ones(12), [1], won, each, places) for each in range(count)]
    result = icmstat.backtest(level, Sampled(), score="log", trials=trials, rng=1)
    tolerance = 2 * result.error_margin[0]
    assert abs(result.error[0] - math.log(12)) < tolerance
    hits = np.random.default_rng(1).binomial(trials, 1 / 12, 12 * count)
    assert -np.log(hits[hits > 0] / trials).mean() - math.log(12) > tolerance


def test_a_place_of_chance_zero_is_capped_and_reported():
    data = {"chip_counts": [[5, 0], [1, 1]], "places": [[1, 0], [0, 1]], "payouts": [[8], [6]]}
    result = icmstat.backtest(data, "harville", score="log")
    assert result.error == pytest.approx([(math.log(1e10) + math.log(2)) / 2])
    assert result.capped.tolist() == [2] and "flatters Harville" in result.summary()


def test_a_chop_has_no_log_score():
    assert icmstat.backtest(TWO, score="log").models == ("Harville", "Weitzman", "Ruin")
    with pytest.raises(icmstat.InputError, match="Chip chop .* no log score"):
        icmstat.backtest(TWO, ["harville", "chop"], score="log")


@pytest.mark.parametrize("rng", [None, np.random.default_rng(1)])
def test_the_recorded_seed_repeats_a_backtest(rng):
    first = icmstat.backtest(TWO, Sampled(), rng=rng)
    assert icmstat.backtest(TWO, Sampled(), rng=first.seed).error == first.error
    assert icmstat.backtest(TWO, Sampled(), rng=first.seed + 1).error != first.error


def test_the_command_takes_a_score_and_settles_repeats(run, tmp_path):
    path = tmp_path / "days.json"
    path.write_text(json.dumps({key: values * 2 for key, values in TWO.items()}))
    for flag, dropped in ("--keep-repeats", 0), ("--drop-repeats", 2):
        printed = run("backtest", path, flag, "--score", "log", "--seed", 7, "--format", "json")
        facts = json.loads(printed)
        assert (facts["dropped"], facts["score"], facts["seed"]) == (dropped, "log", 7)
