import json

import pytest
from oracles import synthetic_tournaments

import icmstat

TABLE = ("--stacks", "10,6,3,1", "--prizes", "50,30,20")
LOBBY = ("field", "--stack", "45,000", "--players", 800, "--leader", "310k", "--prizes", "50,30,20")


def test_convergence_plans_and_plots(run, tmp_path):
    study = "convergence", *TABLE, "--trials", "100,1k,10k", "--replicates", 20, "--seed", 1
    assert "takes about" in run(*study, "--error", 0.1, "--plot", tmp_path / "study.svg")
    assert "<svg" in (tmp_path / "study.svg").read_text()
    assert "out of reach" in run(
        *study, "--error", 0.1, "--model", "ruin", "--reference", "harville"
    )


def test_field_values_one_stack(run, refuse, tmp_path):
    field = icmstat.fields.estimate(800, 48e6, leader=310_000, known=[45_000])
    answer = json.loads(run(*LOBBY, "--average", "60k", "--format", "json"))
    assert answer["equity"] == pytest.approx(icmstat.equity(field, [50, 30, 20])[0])
    worth = icmstat.fields.value(45_000, 800, 48e6, [50, 30, 20], leader=310_000)
    assert (answer["low_90"], answer["high_90"]) == worth.confidence_interval(0.9)
    assert "90% interval" in run(*LOBBY, "--average", "60k")
    assert "45,000 chips are worth" in run(
        *LOBBY, "--total-chips", "48M", "--plot", tmp_path / "f.pdf"
    )
    assert "--average" in refuse(*LOBBY)
    assert "below the average" in refuse(*LOBBY, "--average", "400k")


def test_fit_ranks_the_families(run):
    assert "The best family" in run("fit", "--stacks", "2400k,842k,823k,755k,542k,471k,157k")


def test_backtest_reads_a_path(run, refuse, tmp_path):
    path = tmp_path / "results.json"
    assert "uoftcprg/icmpp" in refuse("backtest", path)
    path.write_text(json.dumps(synthetic_tournaments(10)))
    printed = run("backtest", path, "--trials", 100, "--plot", tmp_path / "b.png")
    assert all(model in printed for model in ("Harville", "Weitzman", "Ruin", "Chip chop"))
    assert (tmp_path / "b.png").exists()
