import json

import pytest

TABLE = ("--stacks", "5000,3000,1500,500", "--prizes", "5000,3000,1500,500")


def test_risk_gives_factors_or_a_decision(run, refuse, tmp_path):
    assert "2.5753" in run("risk", *TABLE, "--plot", tmp_path / "risk.png")
    call = "risk", *TABLE, "--hero", 2, "--villain", 1, "--blinds", "50/100", "--against", "20%"
    assert "Decision: call" in run(*call, "--hand", "AA")
    assert json.loads(run(*call, "--hand", "AQo", "--format", "json"))["decision"] == "fold"
    assert "--villain" in refuse("risk", *TABLE, "--hand", "AA")
    assert "row from 1 to 4" in refuse("risk", *TABLE, "--hero", 0, "--villain", 1)


def test_an_infinite_factor_is_valid_json(run):
    printed = run("risk", "--stacks", "1e15,1e15,1", "--prizes", "1,1", "--format", "json")
    assert json.loads(printed)["rows"][0]["bubble_factor"] is None


def test_deal_rounds_to_cents(run):
    assert "1,616.67" in run("deal", "--stacks", "25k,20k,10k,5k", "--prizes", "2000,1400,900,700")


def test_pushfold_prints_ranges_and_charts_them(run, refuse, tmp_path):
    spot = "pushfold", "--stacks", "10,10", "--blinds", "0.5/1"
    assert "37.4%" in run(*spot, "--plot", tmp_path / "ranges.png")
    answer = json.loads(run(*spot, "--depth", 1, "--next-blinds", "1/2", "--format", "json"))
    assert sum(row["equity"] for row in answer["rows"]) == pytest.approx(20)
    assert (answer["depth"], answer["calls"][0]["against"]) == (1, "SB")
    assert "--blinds" in refuse("pushfold", *TABLE)


def test_a_table_in_a_larger_field(run, tmp_path):
    (tmp_path / "prizes.txt").write_text("1st: 3000\n2nd: 2000\n3-40: 100")
    call = (
        "risk",
        "--stacks",
        "40k,250k,90k",
        "--prizes",
        tmp_path / "prizes.txt",
        "--blinds",
        "5k/10k",
    )
    seats = "--hero", "bb", "--villain", "SB"
    assert "big blind, 90,000" in run(*call, *seats)
    assert "--players" in run.warnings
    assert "with 41 players left" in run(*call, *seats, "--players", 41, "--average", "100k")
    assert run.warnings == ""
