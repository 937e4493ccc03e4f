import warnings
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import icmstat
from icmstat import holdem
from icmstat.cli._inputs import Inputs

# Up to 30 players, so that both solvers are reached.
fields = (
    st.lists(st.just(0.0) | st.floats(1e-3, 1e15), min_size=1, max_size=30)
    .filter(any)
    .map(np.array)
)
ladders = st.lists(st.integers(0, 10**7), min_size=1, max_size=35)
falling = ladders.map(lambda prizes: sorted(prizes, reverse=True))


def close(expected, prizes):
    return pytest.approx(expected, abs=1e-10 * max(prizes))


@given(fields, ladders)
def test_equity_sums_to_the_prizes_in_play(stacks, prizes):
    assert icmstat.equity(stacks, prizes).sum() == close(sum(prizes[: len(stacks)]), prizes)


@given(fields, ladders, st.floats(1e-9, 1e9))
def test_scaling_the_chips_changes_nothing(stacks, prizes, scale):
    assert icmstat.equity(stacks * scale, prizes) == close(icmstat.equity(stacks, prizes), prizes)


@given(fields, ladders, st.data())
def test_equity_follows_a_permutation(stacks, prizes, data):
    order = data.draw(st.permutations(range(len(stacks))))
    assert icmstat.equity(stacks[order], prizes) == close(
        icmstat.equity(stacks, prizes)[order], prizes
    )


@given(fields, falling, st.floats(1e-3, 1e15))
def test_more_chips_are_never_worth_less(stacks, prizes, extra):
    grown = np.append(stacks[0] + extra, stacks[1:])
    assert icmstat.equity(grown, prizes)[0] >= icmstat.equity(stacks, prizes)[0] * (1 - 1e-10)


def texts(pieces):
    """Any text at all, and text made of the pieces that a parser looks for."""
    return st.text() | st.lists(st.sampled_from(pieces) | st.text(max_size=1), max_size=25).map(
        "".join
    )


def only_input_errors(*parsers):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", icmstat.InputWarning)
        for parse in parsers:
            with suppress(icmstat.InputError):
                parse()


@settings(max_examples=500)
@given(
    texts(
        [
            *"AKT29xso+-:%[]/., ♠h",
            "10",
            "AK",
            "As",
            "0.5",
            "[50]",
            "[/50]",
            "oesd",
            "QsJs3d",
            "any two",
        ]
    )
)
def test_cards_and_ranges_raise_only_input_error(text):
    only_input_errors(
        lambda: holdem.Range(text),
        lambda: holdem.Range(text, "QsJs3d"),
        lambda: holdem.Range("pair", text),
        lambda: holdem.evaluate(text),
    )


FILE_PIECES = [
    *'\n\n\n,,;\t|"-.:%$k[]{} ',
    *(
        "1",
        "2",
        "500",
        "5,000",
        "1st",
        "1e999",
        "chips",
        "prize",
        "place",
        "to",
        "name",
        "Total",
        "avg",
    ),
    *('{"prizes":', '{"1":', "sep=;\n", "\n1,5", "\n2,3", "\na 7"),
]


@settings(max_examples=600)
@given(content=texts(FILE_PIECES).map(str.encode) | st.binary())
def test_files_raise_only_input_error(content, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "anything.csv"
    path.write_bytes(content)
    only_input_errors(
        lambda: icmstat.read_stacks(path),
        lambda: icmstat.read_stacks(path, column=2),
        lambda: icmstat.read_prizes(path),
        lambda: icmstat.read_tournaments(path),
        lambda: Inputs().amounts(content.decode("latin-1"), "--stacks"),
    )
