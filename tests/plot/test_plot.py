import io

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib._pylab_helpers import Gcf
from matplotlib.figure import Figure
from oracles import FOUR, gamma_field, synthetic_tournaments

import icmstat
from icmstat import plot


def study():
    return icmstat.convergence(FOUR, FOUR, trials=[10, 100], replicates=5, rng=1)


def sim(stacks=FOUR):
    return icmstat.simulate(stacks, FOUR, trials=100, rng=1)


PLOTS = {
    "backtest": lambda: [icmstat.backtest(synthetic_tournaments(20), ["harville", "chop"])],
    "comparison": lambda: [icmstat.compare(sim())],
    "convergence": lambda: [study()],
    "coverage": lambda: [{"plain": study()}],
    "equity_by_stack": lambda: [FOUR, {"mine": FOUR}],
    "error_map": lambda: [icmstat.validate("chop", [FOUR], FOUR)],
    "validation": lambda: [icmstat.validate("chop", [FOUR], FOUR)],
    "estimates": lambda: [[sim()]],
    "range_chart": lambda: ["22+,AKs:0.5"],
    "bubble_factors": lambda: [icmstat.bubble_factors(FOUR, [1, 1, 1])],
    "strategies": lambda: [icmstat.push_fold([9, 9], small_blind=1, big_blind=2)],
    "field": lambda: [{"mine": FOUR}],
    "field_fit": lambda: [icmstat.fields.fit(gamma_field(30), resamples=19)],
}


@pytest.mark.parametrize("name", plot.__all__)
def test_each_plot_draws_on_its_axes_and_touches_nothing_else(name):
    settings, ax = dict(matplotlib.rcParams.copy()), Figure().add_subplot()
    arguments = PLOTS[name]()
    assert getattr(plot, name)(*arguments, ax=ax) is ax
    assert ax.has_data() or ax.child_axes
    assert ax.get_title()
    getattr(plot, name)(*arguments).figure.savefig(io.BytesIO(), dpi=30)
    assert not Gcf.figs
    assert dict(matplotlib.rcParams.copy()) == settings


def test_differences_from_a_baseline_are_sorted_by_stack():
    ax = plot.equity_by_stack([3, 1], {"exact": [10, 4], "mine": [11, 3]}, baseline="exact")
    np.testing.assert_allclose(ax.lines[-1].get_xydata(), [[1, -0.25], [3, 0.1]])


def test_names_are_never_math_text():
    names = ["$x^$", "_a", "[bold]", "007"]
    ax = plot.comparison(icmstat.compare(sim(pd.Series(FOUR, names))))
    ax.figure.savefig(io.BytesIO(), dpi=30)
    assert [label.get_text() for label in ax.get_xticklabels()] == names
    ax = plot.equity_by_stack(FOUR, dict.fromkeys(names, FOUR), baseline="$x^$")
    ax.figure.savefig(io.BytesIO(), dpi=30)
    assert [text.get_text().strip() for text in ax.get_legend().get_texts()] == names
