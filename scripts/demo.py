"""The four-player example: exact equities, two simulations, and a verdict on each."""

import numpy as np
from common import FOUR_PLAYERS, save

import icmstat

STACKS = PRIZES = FOUR_PLAYERS
LADDER = [100 * 3**step for step in range(10)]


def main() -> None:
    print(f"Stacks and prizes are both {STACKS}.")
    exact = {name: icmstat.equity(STACKS, PRIZES, model=name) for name in ("Harville", "ruin")}
    for name, values in exact.items():
        print(f"Exact {name} equities:", ", ".join(f"{value:,.2f}" for value in values))

    rng = np.random.default_rng(1)
    runs = []
    for model, title in ("harville", "Sampling Harville"), ("ruin", "Playing the chip duel"):
        for trials in LADDER:
            runs.append(icmstat.simulate(STACKS, PRIZES, model=model, trials=trials, rng=rng))
        print(f"\n== {title} ==\n{icmstat.compare(runs[-1], reference=model)}")
    print(f"\n== The same duel, against Harville (the ICM) ==\n{icmstat.compare(runs[-1])}")

    ax = icmstat.plot.estimates(runs, {f"exact {name}": exact[name][-1] for name in exact})
    print("\nThe figure shows the short stack's estimates closing in as trials grow.")
    save(ax.figure, "demo", folder="output")


if __name__ == "__main__":
    main()
