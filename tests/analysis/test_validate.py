import json

import numpy as np
import pandas
import pytest
from oracles import FOUR, FOUR_HARVILLE, gamma_field, synthetic_tournaments

import icmstat

PRIZES = [50, 30, 20]


def by_chips(stacks, prizes):
    return prizes.sum() * stacks / stacks.sum()


def test_errors_match_a_calculation_by_hand():
    report = icmstat.validate(by_chips, [[6000, 4000], FOUR, [1, 1]], [[50, 30], FOUR, [1]])
    errors = np.array([48 / 42, 32 / 38, *np.divide(FOUR, FOUR_HARVILLE), 1, 1]) - 1
    np.testing.assert_allclose(report.error, errors, atol=1e-10)
    assert report.mean_error == pytest.approx(np.abs(errors).mean())
    assert report.max_error == pytest.approx(1 - 500 / FOUR_HARVILLE[3])
    assert [each.index for each in report.worst(2)] == [1, 0]
    assert report.worst(1)[0].exact == pytest.approx(FOUR_HARVILLE)
    by_size, by_stack = report.by_field_size(), report.by_stack_size()
    assert by_size["players"] == ["2", "4"]
    assert by_size["mean_error"][0] == pytest.approx((6 / 42 + 6 / 38) / 4)
    assert by_stack["stack_over_average"][0] == "0.1 to 0.25"
    assert by_stack["bias"][0] == pytest.approx(errors.min())
    assert "The worst tables" in str(report)


def test_tables_of_one_size_are_solved_together():
    class Counting(icmstat.Model):
        def equities(self, tables, prizes):
            shapes.append(tables.shape)
            return icmstat.equity(tables, prizes)

    shapes, tables = [], [gamma_field(3 + seed % 2, seed) for seed in range(40)]
    assert icmstat.validate(Counting(), iter(tables), PRIZES, workers=2).max_error < 1e-14
    assert sorted(shapes) == [(20, 3), (20, 4)]


def test_snapshots_bring_their_prizes_and_frames_give_rows():
    snapshots = icmstat.read_tournaments(synthetic_tournaments(5))
    frame = pandas.DataFrame([each.stacks for each in snapshots])
    expected = icmstat.validate("chop", frame, [each.prizes for each in snapshots])
    np.testing.assert_array_equal(icmstat.validate("chop", snapshots).error, expected.error)


def test_the_summary_owns_up():
    tables = [[5, 3, 0], gamma_field(8)]
    text = icmstat.validate(lambda s, p: s * 0, tables, PRIZES, reference="ruin-approx").summary()
    assert "Left out: 1 " in text and "100.000%" in text and "reference is approximate" in text


@pytest.mark.parametrize(
    ("nonsense", "cause"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: [np.nan] * 3, "not finite"),
        (lambda: [1, 2], "shape"),
        (lambda: None, "shape"),
        (lambda: "abc", "abc"),
    ],
)
def test_a_failure_is_reported_with_its_table(nonsense, cause):
    def fragile(stacks, prizes):
        return nonsense() if stacks[0] == 37 else stacks

    with pytest.raises(
        icmstat.InputError, match=rf"fragile .* table 36, with stacks 37 / 2 .*{cause}"
    ):
        icmstat.validate(fragile, [[first, 2, 3] for first in range(1, 99)], PRIZES)


@pytest.mark.parametrize(
    ("tables", "prizes", "message"),
    [
        ([], PRIZES, "empty"),
        ("results.json", PRIZES, "read_tournaments"),
        ([FOUR], None, "prizes is needed"),
        ([FOUR, [1, -1]], PRIZES, "table 1: stacks"),
        ([FOUR] * 3, [PRIZES] * 2, "2 ladders for 3 tables"),
        ([FOUR], [0], "nothing to measure"),
        (iter(lambda: FOUR, None), PRIZES, "limit of 1,000,000"),
    ],
)
def test_bad_input_is_named(tables, prizes, message):
    with pytest.raises(icmstat.InputError, match=message):
        icmstat.validate("chop", tables, prizes)


def test_the_plots_show_the_reported_errors():
    tables = [gamma_field(players) for players in range(2, 40)]
    reports = [icmstat.validate(each, tables, PRIZES) for each in ("chop", by_chips)]
    assert reports[0].by_field_size()["players"][-3:] == ["7 to 10", "11 to 20", "21 to 39"]
    line = icmstat.plot.validation(reports).lines[2]
    assert line.get_label() == "by_chips"
    np.testing.assert_array_equal(line.get_ydata(), reports[1].by_field_size()["mean_error"])
    single = icmstat.validate(by_chips, [6000, 4000], [50, 30])
    cells = icmstat.plot.error_map(single).images[0].get_array()
    np.testing.assert_allclose(cells, [[-600 / 38], [600 / 42]])


def test_the_command_runs_a_function_of_ones_own(run, refuse, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path.parent)  # so that sys.path is put back
    (tmp_path / "shortcut.py").write_text(
        "import icmstat\ndef more(stacks, prizes): return 1.01 * icmstat.equity(stacks, prizes)"
    )
    for name in "shortcut:more", "shortcut.py:more":
        facts = json.loads(run("validate", name, "--tables", 3, "--format", "json"))
        assert facts["mean_error"] == pytest.approx(0.01) and facts["seed"] >= 0
    (tmp_path / "real.json").write_text(
        json.dumps(synthetic_tournaments(4), default=np.ndarray.tolist)
    )
    assert "at 4 tables" in run("validate", "weitzman", "real.json")
    assert "nothing called 'less'" in refuse("validate", "shortcut:less")
    assert "cannot import absent" in refuse("validate", "absent:more")
    assert "limit" in refuse("validate", "chop", "--players", "1M", "--tables", 100)
