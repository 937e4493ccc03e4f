"""The three models' equity by stack size, on the 100-player field."""

import numpy as np
from common import HUNDRED_PLAYERS, ladder, save
from matplotlib.figure import Figure

import icmstat

PRIZES = 1000 * ladder(15)
GROUP = 5  # Neighbouring stacks are averaged, which more than halves the sampling noise.

equities = {"Harville (exact)": icmstat.equity(HUNDRED_PLAYERS, PRIZES)}
for model, trials in ("weitzman", 2_000_000), ("ruin", 200_000):
    sim = icmstat.simulate(
        HUNDRED_PLAYERS, PRIZES, model=model, trials=trials, rng=1, workers=-1, progress=True
    )
    equities[f"{sim.model.name} ({trials:,} trials)"] = sim.equity

stacks = HUNDRED_PLAYERS.reshape(-1, GROUP).mean(axis=1)
grouped = {label: values.reshape(-1, GROUP).mean(axis=1) for label, values in equities.items()}
for label, values in grouped.items():
    print(label, "largest and shortest stacks:", np.round(values[[0, -1]], 2))

figure = Figure(figsize=(10, 4.2), layout="constrained")
left, right = figure.subplots(1, 2)
icmstat.plot.equity_by_stack(stacks, grouped, ax=left).set_title("100 players, 15 paid")
icmstat.plot.equity_by_stack(stacks, grouped, baseline="Harville (exact)", ax=right)
right.set_title("The same, relative to Harville")
save(figure, "models")
