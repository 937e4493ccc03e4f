import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import DECK

import icmstat
from icmstat.holdem import Range
from icmstat.holdem._cards import CLASS_NAMES


@pytest.mark.parametrize(
    ("spellings", "combos"),
    [
        (["AA,KK", "AA KK", "aa; kk", "KK+", "KK,\nKK, AA,"], 12),
        (["22-55", "55-22", "22 – 55"], 24),
        (["A5s-A2s", "A2s-A5s"], 16),
        (["T9s-54s", "54s-109s"], 24),
        (["KTs+", "K10s+"], 12),
        (["AJo+"], 36),
        (["AT+", "ATs+ ATo+", "TA+"], 64),
        (["Kx", "K2+", "Kxs,Kxo"], 176),
        (["Qx+", "Qx Kx Ax"], 528),
        (["random", "any two", "Any Two Cards", "100%", "22+,3x+"], 1326),
        (["AhKh", "AHKH", "K♥A♥", "Ah Kh", "A♥️ K♥️"], 1),
        (["10h10d", "ThTd"], 1),
        (["[50]QQ,JJ[/50]", "QQ:0.5 JJ:50%", "[50.0] QQ-JJ [/50.0]", "JJ+,QQ-JJ:.5,KK+:0"], 12),
        (["none", "AA:0", "0%"], 0),
    ],
)
def test_spellings(spellings, combos):
    assert len({Range(text) for text in spellings}) == 1
    assert len(Range(spellings[0])) == combos


def test_connectors_with_a_plus_warn_of_both_readings():
    with pytest.warns(icmstat.InputWarning, match="76s alone.*76s-AKs"):
        assert len(Range("76s+")) == 4
    assert len(Range("76s-AKs")) == 32


@pytest.mark.filterwarnings("ignore:.*overrides an earlier weight")
def test_the_later_weight_stands():
    hands = Range("AK:0.2, AcKd:0.5")
    assert (hands.weight("AcKd"), hands.weight("AKs")) == (0.5, pytest.approx(0.2))
    assert hands.share == pytest.approx(3.5 / 1326)
    assert "AKo" in hands
    assert "AQ+" not in hands


def test_percentages_take_the_best_hands_first():
    assert Range("15%").share == pytest.approx(0.15, abs=6 / 1326)
    assert Range("top 3%") == Range("88+")
    assert set(Range("random")) - set(Range("99%")) == set(Range("32o"))


@pytest.mark.parametrize(
    ("name", "board", "expected"),
    [
        ("oesd", "QsJs3d", "KT,T9"),
        ("gutshot", "QsJs3d", "AK,AT,K9,T8,98"),
        ("oesd", "Jc9d7h", "KT,QT,86,85"),
        ("gutshot", "Ac2d9h", "43,53,54"),
        ("oesd", "5c6d7h8s", "none"),
        ("flushdraw", "QsJs3s2d2h", "none"),
        ("overpair", "QsJs3d", "KK+"),
        ("toppair", "AsJs3d", "Ax,AJ:0,A3:0"),
        ("pair", "AsAd3d", "22,44-KK,43,53,63,73,83,93,T3,J3,Q3,K3,32"),
        ("twopair", "QsJs3d", "QJ,Q3,J3"),
        ("set", "QsJs3d", "QQ,JJ,33"),
        ("trips", "AsAd3d", "Ax,A3:0"),
        ("straight", "Ac2d3h", "54"),
        ("straight", "9cTdJhQsKs", "Ax,AA"),
        ("fullhouse", "AsAd3d", "33,A3"),
        ("quads", "AsAd3d", "AA"),
    ],
)
def test_board_classes(name, board, expected):
    assert Range(name, board) == Range(expected, board)


def test_flushes_and_their_draws():
    assert len(Range("flushdraw", "QsJs3d")) == 55
    assert (len(Range("flush", "QsJs3s")), len(Range("flushdraw", "QsJs3s"))) == (45, 10 * 39)


tokens = st.sampled_from([*CLASS_NAMES, "Ax", "77+", "KTs+", "T9s-54s", "40%", "oesd"]) | st.lists(
    st.sampled_from(DECK), min_size=2, max_size=2, unique=True
).map("".join)


@given(st.lists(st.tuples(tokens, st.sampled_from([1, 1, 0, 0.5, 1 / 3, 1e-6])), min_size=1))
def test_a_range_reads_back_the_same(entries):
    with warnings.catch_warnings(action="ignore"):  # of entries that override others
        hands = Range(",".join(f"{token}:{weight:.17f}" for token, weight in entries), "QsJs3d")
    assert Range(str(hands)) == hands


def test_printing_is_compact():
    assert str(Range("AA KK QQ 55 44 AK AQ K9s K8s")) == "QQ+,55-44,AQ+,K9s-K8s"


@pytest.mark.parametrize(
    "token",
    ["AAs", "Zz", "AK++", "A5s-K2s", "A5s-A2o", "AA-AK", "2x", "As", "AA:2", "AA:", "150%", "oesd"],
)
def test_an_unknown_token_is_named(token):
    with pytest.raises(icmstat.InputError, match=token.replace("+", r"\+")):
        Range(f"KK,{token},QQ")


@pytest.mark.parametrize("text", ["", "[50]AA", "AA[/50]", "AsAs", "AA," * 40_000], ids=range(5))
def test_malformed_ranges_are_refused(text):
    with pytest.raises(icmstat.InputError):
        Range(text)


@pytest.mark.parametrize(
    "text", ["any pair", "straight flush", "AA:0,75", "22,5%", "JJ + AK", "AK -AQ"]
)
def test_text_with_two_readings_is_refused(text):
    with pytest.raises(icmstat.InputError, match="two readings|'any'"):
        Range(text, "QsJs3d")


def test_a_pair_under_two_on_the_board_does_not_play():
    assert Range("pair", "QsQdJsJd") == Range("KK+")


def test_a_weight_may_have_an_exponent():
    assert str(Range("QQ:1e-05,KK:5E-1,AA:2.5e1%")) == str(Range("QQ:0.00001,KK:0.5,AA:0.25"))


def test_overriding_a_weight_is_not_silent():
    with pytest.warns(icmstat.InputWarning, match="'QQ\\+' overrides"):
        assert str(Range("AA:0.5,QQ+")) == "QQ+"
