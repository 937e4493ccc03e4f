"""Names follow their stacks through copies, and are never left beside another's."""

import copy
import pickle

import numpy as np
import pytest

import icmstat

CHIPS = {"alfa": 3000, "bravo": 500, "charlie": 5000, "delta": 1500}
COPIES = {
    "method": lambda stacks: stacks.copy(),
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle 2": lambda stacks: pickle.loads(pickle.dumps(stacks, 2)),
    "pickle 5": lambda stacks: pickle.loads(pickle.dumps(stacks, 5)),
}
REORDERINGS = {
    "sort": lambda stacks: stacks.sort(),
    "sort a view": lambda stacks: stacks[::-1].sort(),
    "sort a plain view": lambda stacks: np.asarray(stacks).sort(),
    "partition": lambda stacks: stacks.partition(1),
    "shuffle": lambda stacks: np.random.default_rng(2).shuffle(stacks),
    "assign a slice": lambda stacks: stacks.__setitem__(slice(None), stacks[::-1]),
    "put": lambda stacks: stacks.put([0, 1], stacks[[1, 0]]),
    "out": lambda stacks: np.add(stacks[::-1], 0, out=stacks),
    "median": lambda stacks: np.median(stacks, overwrite_input=True),
}


@pytest.fixture
def stacks(tmp_path):
    rows = "".join(f"{name},{chips}\n" for name, chips in CHIPS.items())
    (tmp_path / "stacks.csv").write_text(f"Player,Chips\n{rows}")
    return icmstat.read_stacks(tmp_path / "stacks.csv")


def pairs(names, stacks):
    return dict(zip(names, stacks, strict=True))


@pytest.mark.parametrize("how", COPIES)
def test_a_copy_keeps_the_names_and_can_be_changed(stacks, how):
    copied = COPIES[how](stacks)
    assert pairs(copied.names, copied) == CHIPS
    copied[0] += 100
    copied *= 2
    assert copied.tolist() == [6200, 1000, 10000, 3000]
    assert pairs(stacks.names, stacks) == CHIPS


@pytest.mark.parametrize("reordering", REORDERINGS)
def test_reordering_in_place_drops_the_names(stacks, reordering):
    copies = [make(stacks) for make in COPIES.values()]
    stacks.flags.writeable = True
    for each in [*copies, stacks]:
        REORDERINGS[reordering](each)
        assert each.tolist() != list(CHIPS.values())
        assert each.names is None
        assert [make(each).names for make in COPIES.values()] == [None] * len(COPIES)


def test_reordered_arrays_have_no_names(stacks):
    shuffled = np.random.default_rng(2).permutation(stacks)
    for each in np.sort(stacks), np.partition(stacks, 1), np.roll(stacks, 1), shuffled:
        assert getattr(each, "names", None) is None
    with pytest.raises(ValueError, match="read-only"):
        stacks.sort()


def test_an_edited_copy_can_be_named_again(stacks):
    edited = stacks.copy()
    edited[1] = 700
    edited.names = stacks.names
    assert pairs(edited.names, edited) == CHIPS | {"bravo": 700}
    with pytest.raises(icmstat.InputError, match="names has 1 entries"):
        edited.names = ["alfa"]


@pytest.mark.parametrize(
    "job",
    [
        lambda stacks: icmstat.simulate(stacks, [5, 3], trials=100, rng=1),
        lambda stacks: icmstat.deal(stacks, [5, 3]),
        lambda stacks: icmstat.bubble_factors(stacks, [5, 3]),
        lambda stacks: icmstat.push_fold(stacks, [5, 3], small_blind=200, big_blind=400),
    ],
    ids=["simulate", "deal", "bubble_factors", "push_fold"],
)
def test_sorting_afterwards_leaves_a_result_alone(stacks, job):
    copied = stacks.copy()
    result = job(copied)
    copied.sort()
    assert pairs(result.names, result.stacks) == CHIPS
