"""What each model predicted against what real players won, by stack size."""

from common import real_data, save

import icmstat

result = icmstat.backtest(
    real_data(), keep_repeats=False, fit_exponent=True, rng=1, workers=-1, progress=True
)
print(result)
save(icmstat.plot.backtest(result).figure, "backtest")
