from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from oracles import FOUR, FOUR_HARVILLE

import icmstat


@pytest.mark.parametrize(
    ("stacks", "prizes", "message"),
    [
        ([5, -3], [1], r"stacks\[1\] is -3"),
        ([5, np.nan], [1], r"stacks\[1\] is nan"),
        ([[5, 1], [np.inf, 1]], [1], r"stacks\[1, 0\] is inf"),
        ([5, 3], [1, -1], r"prizes\[1\] is -1"),
        ([5, 3], [np.nan], r"prizes\[0\] is nan"),
        ([[5], [3]], [1], "a column"),
        ([], [1], "no players"),
        ([5, 3], [], "prizes is empty"),
        ([0, 0], [1], "no chips"),
        ([[1, 2], [0, 0]], [1], "at table 1"),
        ([5, "3"], [1], r"stacks\[1\] is '3', not a number"),
        ([5, None], [1], "None, not a number"),
        ([5, 1j], [1], "not a number"),
        ([5, 10**400], [1], "not a number"),
        ([[1, 2], [3]], [1], "rows of one length"),
        ("5000,3000", [1], "list of numbers"),
        ([5, 3], [[1, 2]], "shape"),
        ([1e60, 1e-60], [1], "ratio"),
        (np.ma.array([1, 2], mask=[0, 1]), [1], "masked"),
        (np.broadcast_to(1.0, 10**11), [1], "limit is 2,000,000"),
        (range(10**11), [1], "limit"),
    ],
)
def test_bad_input_is_named(stacks, prizes, message):
    with pytest.raises(icmstat.InputError, match=message):
        icmstat.equity(stacks, prizes)


def read_only(values):
    array = np.array(values, float)
    array.flags.writeable = False
    return array


ARRAY_LIKES = {
    "tuple": tuple,
    "series": lambda values: pd.Series(values, index=[9, 7, 8, 1]),
    "read-only": read_only,
    "strided": lambda values: np.repeat(np.array(values, float), 2)[::2],
    "reversed": lambda values: np.array(values[::-1], float)[::-1],
    "int16": lambda values: np.array(values, np.int16),
    "float32": lambda values: np.array(values, np.float32),
    "big-endian": lambda values: np.array(values, ">f8"),
    "fractions": lambda values: [Fraction(value) for value in values],
    "decimals": lambda values: [Decimal(value) for value in values],
}


@pytest.mark.parametrize("convert", ARRAY_LIKES.values(), ids=ARRAY_LIKES)
def test_any_array_like_works(convert):
    assert icmstat.equity(convert(FOUR), convert(FOUR)) == pytest.approx(FOUR_HARVILLE)
    assert icmstat.finish_probabilities(convert(FOUR)) @ FOUR == pytest.approx(FOUR_HARVILLE)
    for model in "harville", "ruin":
        plain, converted = (
            icmstat.simulate(table, table, model=model, trials=100, rng=1).equity
            for table in (FOUR, convert(FOUR))
        )
        assert plain.tolist() == converted.tolist()
