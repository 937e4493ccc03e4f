import numpy as np
import pytest
from oracles import HUNDRED, gamma_field
from scipy import stats

import icmstat
from icmstat.fields import fit

LAWS = {
    "gamma": stats.gamma(2.5, scale=4000),
    "lognormal": stats.lognorm(0.8, scale=4000),
    "weibull": stats.weibull_min(3, scale=4000),
}


@pytest.mark.parametrize("name", LAWS)
def test_fits_match_scipy_and_the_true_family_wins(name):
    stacks = LAWS[name].rvs(1500, random_state=1)
    best = fit(stacks, resamples=99).best
    shape, _, scale = LAWS[name].dist.fit(stacks, floc=0)
    assert best.name == name
    assert list(best.parameters.values()) == pytest.approx([scale, shape], rel=1e-4)
    assert best.aic == pytest.approx(
        4 - 2 * LAWS[name].dist.logpdf(stacks, shape, scale=scale).sum()
    )


def test_the_profile_recovers_the_reference_field():
    best = fit(HUNDRED).best
    assert best.name == "profile"
    assert best.parameters == pytest.approx({"leader": 3000, "decay": 0.0287086884}, rel=1e-3)
    assert best.stacks == pytest.approx(HUNDRED, abs=1)


@pytest.mark.parametrize("players", [200, 5000])
def test_standard_errors_match_the_closed_form(players):
    result = fit(gamma_field(players), resamples=400)
    mean, sigma = result["exponential"].parameters["mean"], result["lognormal"].parameters["sigma"]
    # A deviation from 400 resamples is itself uncertain by 3.5%.
    assert result["exponential"].standard_errors["mean"] == pytest.approx(
        mean / players**0.5, rel=0.14
    )
    assert result["lognormal"].standard_errors["sigma"] == pytest.approx(
        sigma / (2 * players) ** 0.5, rel=0.14
    )


def test_pvalues_are_uniform_where_ignoring_the_fit_is_not():
    fields = [gamma_field(40, seed) for seed in range(150)]
    fits = [fit(stacks, resamples=99, rng=seed)["gamma"] for seed, stacks in enumerate(fields)]
    assert stats.kstest([each.pvalue for each in fits], "uniform").pvalue > 0.01
    naive = [
        stats.cramervonmises(
            stacks, "gamma", (each.parameters["shape"], 0, each.parameters["scale"])
        )
        for stacks, each in zip(fields, fits, strict=True)
    ]
    assert stats.kstest([each.pvalue for each in naive], "uniform").pvalue < 1e-6
    assert fit(gamma_field(300))["exponential"].pvalue < 0.01


def test_equal_stacks_get_a_clear_answer():
    result = fit([500] * 9)
    assert result.best.parameters == {"stack": 500}
    assert "All 9 stacks are equal" in str(result)


@pytest.mark.parametrize("stacks", [[1e15, 1, 1], [1, 1, 1.0001], [1, *gamma_field(50) * 1e3]])
def test_extreme_fields_give_finite_fits(stacks):
    for family in fit(stacks).families:
        assert np.isfinite([family.aic, *family.standard_errors.values(), *family.stacks]).all()


@pytest.mark.parametrize(
    ("stacks", "message"), [([5, 0, 3], r"stacks\[1\] is 0"), ([5, 3], "3 stacks")]
)
def test_bad_fields_are_named(stacks, message):
    with pytest.raises(icmstat.InputError, match=message):
        fit(stacks)
