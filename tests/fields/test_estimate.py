import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import icmstat
from icmstat.fields import estimate

FAMILIES = ["gamma", "lognormal", "weibull", "exponential", "equal"]


def test_the_reference_profile():
    field = estimate(100, 100_000, leader=3000, family="exponential")
    assert field == pytest.approx(3000 * np.exp(-0.0287086884 * np.arange(100)), rel=1e-8)


def test_the_default_is_gamma_quantiles():
    quantiles = stats.gamma.ppf((np.arange(50)[::-1] + 0.5) / 50, 2.5)
    assert estimate(50, 1e6) == pytest.approx(1e6 * quantiles / quantiles.sum())


@given(
    stacks=st.lists(st.integers(1, 10**7), min_size=1, max_size=60),
    known=st.integers(0, 60),
    family=st.sampled_from(FAMILIES),
    knows_leader=st.booleans(),
)
def test_any_real_fields_summary_is_kept(stacks, known, family, knows_leader):
    leader = max(stacks) if knows_leader else None
    field = estimate(len(stacks), sum(stacks), leader=leader, known=stacks[:known], family=family)
    assert len(field) == len(stacks)
    assert field.min() > 0
    assert field.sum() == pytest.approx(sum(stacks), rel=1e-11)
    assert field[:known].tolist() == stacks[:known]
    assert not knows_leader or field.max() == leader


@pytest.mark.parametrize("family", FAMILIES)
def test_leaders_at_either_extreme(family):
    assert estimate(3, 1, leader=1 / 3, family=family) == pytest.approx([1 / 3] * 3)
    assert estimate(2000, 1e6, leader=999_000, family=family).min() > 0


@pytest.mark.parametrize(
    ("summary", "message"),
    [
        ({"leader": 50}, "below the average"),
        ({"leader": 1000}, "leaves none"),
        ({"leader": 200, "known": [300]}, "above the leader"),
        ({"leader": 101, "known": [1]}, "more than the leader"),
        ({"known": [1] * 11}, "only 10 are left"),
        ({"known": [1] * 10}, "no other players"),
        ({"known": [0]}, "is 0"),
        ({"family": "normal"}, "family"),
    ],
)
def test_an_impossible_summary_is_refused(summary, message):
    with pytest.raises(icmstat.InputError, match=message):
        estimate(10, 1000, **summary)


def test_a_low_leader_narrows_the_field_without_ties():
    assert len(np.unique(estimate(800, 48e6, leader=90_000))) >= 799
