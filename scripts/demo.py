"""The four-player example: exact equities, two simulations, and a verdict on each."""

import numpy as np
from common import FOUR_PLAYERS, save

import icmstat

STACKS = PRIZES = FOUR_PLAYERS
LADDER = [100 * 3**step for step in range(10)]


def main() -> None:
    exact = icmstat.equity(STACKS, PRIZES)
    print(f"Stacks and prizes are both {STACKS}.")
    print("Exact Harville (ICM) equities:", ", ".join(f"{value:,.2f}" for value in exact))

    rng = np.random.default_rng(1)
    runs = []
    for model, title in ("harville", "Sampling Harville"), ("ruin", "Playing the chip duel"):
        for trials in LADDER:
            runs.append(icmstat.simulate(STACKS, PRIZES, model=model, trials=trials, rng=rng))
        print(f"\n== {title} ==\n{icmstat.compare(runs[-1])}")

    ax = icmstat.plot.estimates(runs, {"exact Harville": exact[-1]})
    print("\nThe figure shows the short stack's estimates closing in as trials grow.")
    save(ax.figure, "demo", folder="output")


if __name__ == "__main__":
    main()
