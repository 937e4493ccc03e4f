"""A real cluster of worker processes, on loopback."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from oracles import FOUR

import icmstat

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def executor(tmp_path_factory):
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            worker_dashboard_address="127.0.0.1:0",
            local_directory=tmp_path_factory.mktemp("dask"),
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client.get_executor()


@pytest.mark.parametrize(
    "job",
    [
        lambda **run: icmstat.simulate(FOUR, FOUR, trials=20_000_000, rng=1, **run),
        lambda **run: icmstat.simulate(FOUR, FOUR, model="ruin", target_se=5, rng=1, **run),
        lambda **run: icmstat.simulate(FOUR, FOUR, method="sobol", trials=4096, rng=1, **run),
        lambda **run: icmstat.holdem.equity(["AK", "77+", "random"], rng=1, **run),
        lambda **run: icmstat.holdem.equity(["AK", "77+"], **run),
        lambda **run: icmstat.push_fold(
            [9, 5, 7], [2, 1], small_blind=1, big_blind=2, depth=1, **run
        ),
    ],
    ids=["plain", "ruin", "sobol", "sampled hands", "exact hands", "look-ahead"],
)
def test_a_cluster_gives_the_bits_of_one_thread(job, executor):
    assert job(workers=executor).equity.tobytes() == job(workers=1).equity.tobytes()


def lottery(before_drawing):
    class Lottery(icmstat.Model):
        def draw_orders(self, stacks, places, trials, rng):
            before_drawing()
            return rng.random((trials, len(stacks))).argsort()[:, :places]

    return Lottery()


def test_a_failure_on_a_worker_is_raised(executor):
    with pytest.raises(ZeroDivisionError):
        icmstat.simulate(FOUR, FOUR, model=lottery(lambda: 1 / 0), workers=executor)


def test_a_worker_that_dies_is_retried(executor, tmp_path):
    def die_once():
        try:
            (tmp_path / "died").touch(exist_ok=False)
        except FileExistsError:
            return
        os._exit(1)

    run = {"model": lottery(die_once), "trials": 300_000, "rng": 1}
    sim = icmstat.simulate(FOUR, FOUR, workers=executor, **run)
    assert ((tmp_path / "died").exists(), sim.trials) == (True, 300_000)
    assert sim.equity.tobytes() == icmstat.simulate(FOUR, FOUR, **run).equity.tobytes()


def test_a_run_that_stops_early_cancels_nothing_of_another_with_its_seed(executor):
    model = lottery(lambda: time.sleep(0.02))

    def run(target_se, workers=executor):
        return icmstat.simulate(
            FOUR, FOUR, model=model, target_se=target_se, rng=1, workers=workers
        )

    with ThreadPoolExecutor(2) as callers:
        short, long = callers.map(run, [30, 2])
    assert short.trials < long.trials
    assert long.equity.tobytes() == run(2, workers=1).equity.tobytes()
