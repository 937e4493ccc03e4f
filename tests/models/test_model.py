import numpy as np
import pytest
from oracles import FOUR, harville_places

import icmstat


class Lottery(icmstat.Model):
    """Every order is as likely as any other."""

    def finish_probabilities(self, stacks, places):
        return np.full((len(stacks), places), 1 / len(stacks))

    def draw_orders(self, stacks, places, trials, rng):
        return rng.random((trials, len(stacks))).argsort()[:, :places]


def test_a_users_model_gets_the_conventions_and_the_engine():
    stacks, prizes = [9, 0, 1], [50, 30, 20]
    assert icmstat.equity([stacks] * 2, prizes, model=Lottery()).tolist() == [[40, 20, 40]] * 2
    assert icmstat.finish_probabilities(stacks, model=Lottery())[1].tolist() == [0, 0, 1]
    sim = icmstat.simulate(stacks, prizes, model=Lottery(), trials=5000, rng=1, workers=2)
    assert icmstat.compare(sim, reference=Lottery()).consistent
    assert not icmstat.compare(sim).consistent


@pytest.mark.parametrize(
    ("method", "returns", "call", "message"),
    [
        ("equity", [1, 2], icmstat.equity, "shape"),
        ("equity", [1, 2, 3, np.nan], icmstat.equity, "not finite"),
        ("equity", [1, 2, 3, 4], icmstat.simulate, "does not define draw_orders"),
        ("draw_orders", None, icmstat.equity, "use simulate"),
        ("draw_orders", [[0, 4]] * 2, icmstat.simulate, "numbered 0 to 3"),
        ("draw_orders", [[1, 1]] * 2, icmstat.simulate, "different players"),
    ],
)
def test_a_faulty_model_is_named(method, returns, call, message):
    model = type("Faulty", (icmstat.Model,), {method: lambda *arguments: returns})()
    options = {"trials": 2} if call is icmstat.simulate else {}
    with pytest.raises(icmstat.InputError, match=f"Faulty.*{message}"):
        call(FOUR, [2, 1], model=model, **options)


def test_the_exponent_raises_stacks_to_a_power():
    model = icmstat.Harville(exponent=2)
    expected = harville_places(np.square(FOUR).tolist()) @ FOUR
    assert icmstat.equity(FOUR, FOUR, model=model) == pytest.approx(expected)
    assert icmstat.compare(
        icmstat.simulate(FOUR, FOUR, model=model, rng=1), reference=expected
    ).consistent
    assert icmstat.equity([5, 1, 0], [6, 4, 1], model=icmstat.Harville(0)).tolist() == [5, 5, 1]
    with pytest.raises(icmstat.InputError, match="ratio"):
        icmstat.equity(FOUR, FOUR, model=icmstat.Harville(500))
    with pytest.raises(icmstat.InputError, match="exponent"):
        icmstat.Harville(-1)


def test_a_users_model_can_draw_from_a_built_in_one():
    class Squared(icmstat.Model):
        def draw_orders(self, stacks, places, trials, rng):
            return icmstat.Harville().draw_orders(stacks**2, places, trials, rng)

    sim = icmstat.simulate(FOUR, FOUR, model=Squared(), rng=1)
    assert icmstat.compare(sim, reference=icmstat.Harville(2)).consistent
