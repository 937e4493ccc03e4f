"""Error against trials for each Harville estimator, and the coverage of their intervals."""

from common import HUNDRED_PLAYERS, ladder, save

import icmstat

PRIZES = 1000 * ladder(15)
TRIALS = [1024, 4096, 16_384, 65_536, 262_144]

studies = {
    method: icmstat.convergence(
        HUNDRED_PLAYERS, PRIZES, method=method, trials=TRIALS, rng=1, workers=-1, progress=True
    )
    for method in ("plain", "conditional", "sobol")
}
print(*studies.values(), sep="\n\n")

for name, draw in ("convergence", icmstat.plot.convergence), ("coverage", icmstat.plot.coverage):
    ax = draw(studies)
    ax.set_title(f"{ax.get_title()}: 100 players, 15 paid")
    save(ax.figure, name)
