"""Means with standard errors, intervals and tests that hold for rare outcomes too.

The sample variance says nothing of an outcome that has not come up yet. Everything here therefore
also uses the lowest and highest value that one trial can give.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from icmstat._checks import Floats, as_probability

# A beta distribution with both parameters above this is normal to about four digits.
_NORMAL_BEYOND = 1e7


@dataclass(frozen=True)
class Tally:
    """Running moments. An observation is one trial, or the mean of one quasi-random replicate."""

    trials: int
    observations: int
    mean: Floats
    scatter: Floats  # summed squared distances from the mean
    totals: Floats  # anything else that a sampler counts

    @classmethod
    def from_sums(cls, trials: int, sums: Floats, squares: Floats, totals: Floats) -> Self:
        mean = sums / trials
        return cls(trials, trials, mean, np.maximum(squares - sums * mean, 0), totals)

    def __add__(self, other: "Tally") -> "Tally":
        observations = self.observations + other.observations
        weight = other.observations / observations
        shift = other.mean - self.mean
        return Tally(
            self.trials + other.trials,
            observations,
            self.mean + weight * shift,
            self.scatter + other.scatter + self.observations * weight * shift**2,
            self.totals + other.totals,
        )


@dataclass(frozen=True)
class Estimate:
    """Sample means of quantities known to lie between ``lowest`` and ``highest``."""

    trials: int
    observations: int
    mean: Floats
    spread: Floats  # standard deviation of one observation
    lowest: Floats
    highest: Floats

    @classmethod
    def from_tally(cls, tally: Tally, lowest: Floats, highest: Floats) -> Self:
        spread = np.sqrt(tally.scatter / max(tally.observations - 1, 1))
        mean = np.clip(tally.mean, lowest, highest)
        return cls(tally.trials, tally.observations, mean, spread, lowest, highest)

    def to_tally(self) -> Tally:
        scatter = self.spread**2 * (self.observations - 1)
        return Tally(self.trials, self.observations, self.mean, scatter, np.zeros(0))

    @property
    def standard_error(self) -> Floats:
        """The usual error, but never less than what one unseen extreme trial would change."""
        reach = np.maximum(self.highest - self.mean, self.mean - self.lowest)
        return np.maximum(self._usual_error, reach / self.trials)

    def interval(self, confidence_level: float) -> tuple[Floats, Floats]:
        tail = (1 - as_probability(confidence_level, "confidence_level")) / 2
        return -self._mirrored()._upper_limit(tail), self._upper_limit(tail)

    def pvalues(self, truth: Floats) -> Floats:
        """Test each mean against ``truth``, both ways, by inverting ``interval``."""
        tails = np.minimum(self._upper_tail(truth), self._mirrored()._upper_tail(-truth))
        return np.where(truth == self.mean, 1.0, np.minimum(2 * tails, 1.0))

    @property
    def _usual_error(self) -> Floats:
        return self.spread / np.sqrt(self.observations)

    def _mirrored(self) -> "Estimate":
        return Estimate(
            self.trials, self.observations, -self.mean, self.spread, -self.highest, -self.lowest
        )

    def _upper_limit(self, tail: float) -> Floats:
        from scipy import special

        limit = self.highest.copy()
        if self.observations < self.trials:
            student = -special.stdtrit(self.observations - 1, tail) * self._usual_error
            # Evenly spread points err by one too many or one too few across a jump, so an unseen
            # error may go either way by the whole span.
            unseen = -np.log(tail) * (self.highest - self.lowest) / self.trials
            return np.minimum(self.mean + np.maximum(student, unseen), limit)
        rows, span, a, b, centre, deviation = self._beta()
        step = centre - special.ndtri(tail) * deviation
        skewed = np.minimum(a, b) < _NORMAL_BEYOND
        a, b = a[skewed], b[skewed]
        # Work from the nearer bound, where a double has digits to spare.
        above_centre = np.where(
            a < b,
            special.betainccinv(a, b, tail) - a / (a + b),
            b / (a + b) - special.betaincinv(b, a, tail),
        )
        step[skewed] = centre[skewed] + above_centre
        limit[rows] = np.minimum(self.mean[rows] + span * step, limit[rows])
        return limit

    def _upper_tail(self, truth: Floats) -> Floats:
        """Return the ``tail`` at which the upper limit would equal ``truth``."""
        from scipy import special

        excess = truth - self.mean
        tail = (excess <= 0).astype(float)
        if self.observations < self.trials:
            rows = (excess > 0) & (truth <= self.highest)
            score = excess[rows] / np.maximum(self._usual_error[rows], excess[rows] * 1e-30)
            unseen = np.exp(-self.trials * excess[rows] / (self.highest - self.lowest)[rows])
            tail[rows] = np.maximum(special.stdtr(self.observations - 1, -score), unseen)
            return tail
        rows, span, a, b, centre, deviation = self._beta()
        chance = special.ndtr((centre - excess[rows] / span) / deviation)
        skewed = np.minimum(a, b) < _NORMAL_BEYOND
        below_top = np.clip((self.highest - truth)[rows] / span, 0, 1)
        chance[skewed] = special.betainc(b[skewed], a[skewed], below_top[skewed])
        tail[rows] = np.where(excess[rows] <= 0, 1.0, chance)
        return tail

    def _beta(self) -> tuple[np.ndarray, Floats, Floats, Floats, Floats, Floats]:
        """Fit a beta distribution to the Bayesian bootstrap with one trial added at the top.

        For trials that are all or nothing, its quantile is the Clopper-Pearson limit. Returns the
        rows with room above the mean and, for those, the span of the bounds, the two parameters,
        and the distribution's distance from the mean and its deviation, in spans.
        """
        count = float(self.trials)
        rows = self.highest - self.mean > 1e-30 * (self.highest - self.lowest)
        span = (self.highest - self.lowest)[rows]
        below, above = (
            (self.mean - self.lowest)[rows] / span,
            (self.highest - self.mean)[rows] / span,
        )
        centre = above / (count + 1)
        scatter = (count - 1) * (self.spread[rows] / span) ** 2 + count * above * centre
        variance = scatter / ((count + 1) * (count + 2))
        size = np.maximum((below + centre) * (above - centre) / variance - 1, 1.0)
        return rows, span, size * (below + centre), size * (above - centre), centre, variance**0.5
