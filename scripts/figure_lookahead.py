"""How look-ahead moves each seat's equity away from static ICM on a four-player bubble."""

import numpy as np
from common import save
from matplotlib.figure import Figure

import icmstat

STACKS, PRIZES = [600, 3000, 1800, 600], [500, 300, 200]
DEPTHS = range(5)

spots = [
    icmstat.push_fold(
        STACKS, PRIZES, small_blind=100, big_blind=200, depth=depth, workers=-1, progress=True
    )
    for depth in DEPTHS
]
shifts = np.array([spot.equity - spot.static_equity for spot in spots])
for spot, shift in zip(spots, shifts, strict=True):
    print(f"depth {spot.depth}: {shift.round(2)}, pruned {spot.pruned:.2%}")

figure = Figure(figsize=(7, 4.5), layout="constrained")
ax = figure.add_subplot()
ax.axhline(0, color="0.35", linestyle="--", linewidth=1, label="static ICM")
for seat, colour in enumerate(["#0072B2", "#D55E00", "#009E73", "#CC79A7"]):
    label = f"{spots[0].positions[seat]}, {STACKS[seat]:,} chips"
    ax.plot(DEPTHS, shifts[:, seat], color=colour, marker="os^D"[seat], label=label)
ax.set(xticks=DEPTHS, xlabel="further hands played (depth)")
ax.set(title="Four players, three paid, blinds 100/200", ylabel="equity less static ICM (of 1,000)")
figure.legend(loc="outside lower center", ncols=3, fontsize="small", frameon=False)
ax.grid(alpha=0.25)
ax.spines[["top", "right"]].set_visible(False)
save(figure, "lookahead")
