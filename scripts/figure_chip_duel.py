"""The chip duel converges to gambler's ruin, and not to Harville."""

from common import FOUR_PLAYERS, save

import icmstat

STACKS = PRIZES = FOUR_PLAYERS

studies = {
    f"against exact {reference}": icmstat.convergence(
        STACKS,
        PRIZES,
        model="ruin",
        reference=reference,
        trials=[4**power for power in range(3, 10)],
        rng=1,
        workers=-1,
        progress=True,
    )
    for reference in ("ruin", "Harville")
}
print(*studies.values(), sep="\n\n")

ax = icmstat.plot.convergence(studies)
ax.set_title("The chip duel converges to ruin, not to the ICM")
save(ax.figure, "chip_duel")
