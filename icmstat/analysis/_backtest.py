"""Score models on how real tournaments ended."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from icmstat._checks import Floats, InputError, Integers, as_count
from icmstat._results import Result, printable
from icmstat.io._tournaments import Snapshot, Source, read_tournaments
from icmstat.models._bounds import caveat
from icmstat.models._in_bulk import solve_or_simulate
from icmstat.models._model import Model
from icmstat.models._registry import ModelLike, as_model
from icmstat.models.harville._model import Harville
from icmstat.sampling._engine import MAX_TRIALS
from icmstat.sampling._seeds import Seed, as_generator, random_words
from icmstat.sampling._workers import Workers, run_each

DEFAULT_MODELS = ("harville", "weitzman", "ruin", "chop")
FITTED = "Harville, fitted exponent"
_EXPONENTS = np.linspace(0, 3, 13)
_SNAPSHOTS_PER_TASK = 25


@dataclass(frozen=True, eq=False)
class Backtest(Result):
    """The result of `backtest`. Its 95% margins count tournaments as the unit.

    Attributes
    ----------
    models : tuple of str
        The models' names.
    error, error_margin : ndarray of shape (models,)
        The mean squared error of predicted against won prize, as shares of the prizes left.
    difference, difference_margin : ndarray of shape (models,)
        That error less the first model's.
    exponent : float or None
        Harville's best exponent, if it was fitted.
    snapshots : int
        How many were scored.
    predicted : ndarray of shape (models, players)
        Each player's predicted share.
    won, relative_stack, tournament : ndarray of shape (players,)
        Each player's share won, stack over the snapshot's average, and tournament number.
    error_bound : ndarray of shape (models,)
        The most that a predicted share may be off from the model's true value, at any snapshot.
    """

    models: tuple[str, ...]
    error: Floats
    error_margin: Floats
    difference: Floats
    difference_margin: Floats
    exponent: float | None
    snapshots: int
    predicted: Floats = field(repr=False)
    won: Floats = field(repr=False)
    relative_stack: Floats = field(repr=False)  # over the snapshot's average
    tournament: Integers = field(repr=False)
    error_bound: Floats = field(default_factory=lambda: np.empty(0), repr=False)

    _formats = {
        **dict.fromkeys(("error", "low_95", "high_95"), ".7f"),
        **dict.fromkeys(("change", "change_low", "change_high"), "+.2%"),
    }

    @property
    def players(self) -> int:
        """How many players were scored, over all snapshots."""
        return len(self.won)

    @property
    def tournaments(self) -> int:
        """How many tournaments the snapshots came from."""
        return int(self.tournament.max()) + 1

    def to_dict(self) -> dict[str, Any]:
        baseline = self.error[0] or 1.0
        return {
            "model": list(self.models),
            "error": self.error,
            "low_95": np.maximum(self.error - self.error_margin, 0),
            "high_95": self.error + self.error_margin,
            "change": self.difference / baseline,
            "change_low": (self.difference - self.difference_margin) / baseline,
            "change_high": (self.difference + self.difference_margin) / baseline,
        }

    def summary(self) -> str:
        text = (
            f"Mean squared error over {self.players:,} players in {self.snapshots:,} snapshots of "
            f"{self.tournaments:,} tournaments.\nChanges are against {self.models[0]}."
        )
        for name, bound in zip(self.models, self.error_bound, strict=False):
            text += caveat(bound).replace("Approximate", f"{printable(name)} is approximate")
        if self.exponent is None:
            return text
        change = self.to_dict()["change"][-1]
        clear = abs(self.difference[-1]) > self.difference_margin[-1]
        edge = ", the end of the range tried" if self.exponent in _EXPONENTS[[0, -1]] else ""
        return (
            f"{text}\nThe best exponent is {self.exponent:.2f}{edge}. On held-out tournaments it "
            f"{'lowers' if change < 0 else 'raises'} the error by {abs(change):.2%}, "
            f"which is {'more than' if clear else 'no more than'} chance explains."
        )

    def _facts(self) -> dict[str, Any]:
        return {
            name: getattr(self, name)
            for name in ("players", "snapshots", "tournaments", "exponent", "error_bound")
        }


def backtest(
    tournaments: Source | Iterable[Source],
    models: ModelLike | Iterable[ModelLike] | Mapping[str, ModelLike] = DEFAULT_MODELS,
    *,
    fit_exponent: bool = False,
    folds: int = 10,
    trials: int = 1000,
    rng: Seed = None,
    workers: Workers = 1,
    progress: bool = False,
) -> Backtest:
    """Score models on how real tournaments ended.

    Parameters
    ----------
    tournaments : path, dict or list of those
        Real results, as `read_tournaments` takes them.
    models : str, Model, or a list or dict of those
        What to score. The first is the baseline, and a dict gives the names.
    fit_exponent : bool, default False
        Add a row for Harville with its exponent chosen by cross-validation.
    folds : int, default 10
        Of that cross-validation. The days of one tournament stay in one fold.
    trials : int, default 1000
        For each snapshot that a model cannot solve quickly. The sampling variance is taken back
        out of its error.
    rng : int, numpy.random.Generator or None, optional
        A seed, or any NumPy generator. None takes a fresh seed.
    workers : int or concurrent.futures.Executor, default 1
        A thread count, -1 for all cores, or an executor. The result has the same bits for any.
    progress : bool, default False
        Show a bar on standard error.

    Returns
    -------
    Backtest
        One score for each model.
    """
    named = _named_models(models)
    trials = as_count(trials, "trials", least=100, most=MAX_TRIALS)
    folds = as_count(folds, "folds", least=2, most=1000)
    snapshots = read_tournaments(tournaments)
    sizes = [len(snapshot.stacks) for snapshot in snapshots]
    tournament = np.repeat([snapshot.tournament for snapshot in snapshots], sizes)
    if tournament.max() == 0:
        raise InputError("a backtest needs two tournaments or more; these snapshots are of one")
    won = np.concatenate([snapshot.won / snapshot.prizes.sum() for snapshot in snapshots])
    generator = as_generator(rng)
    # Drawn first, so that the folds do not depend on which models are scored.
    fold_of = generator.permutation(tournament.max() + 1) % folds
    predict = partial(_predict, snapshots, trials, generator, workers, progress)

    rows = {name: predict(name, [model] * len(snapshots)) for name, model in named.items()}
    exponent = None
    if fit_exponent:
        grid = [
            predict(f"exponent {power:.2f}", [Harville(power)] * len(snapshots))[0]
            for power in _EXPONENTS
        ]
        losses = np.array([np.bincount(fold_of[tournament], (row - won) ** 2) for row in grid])
        exponent = _best_exponent(losses.sum(axis=1))
        trained = [Harville(_best_exponent(losses.sum(axis=1) - own)) for own in losses.T]
        rows[FITTED] = predict(FITTED, [trained[fold_of[each.tournament]] for each in snapshots])

    predicted, variance, bounds = np.array(list(rows.values())).swapaxes(0, 1)
    squares = (predicted - won) ** 2 - variance
    return Backtest(
        tuple(rows),
        *clustered_mean(squares, tournament),
        *clustered_mean(squares - squares[0], tournament),
        exponent=exponent,
        snapshots=len(snapshots),
        predicted=predicted,
        won=won,
        relative_stack=np.concatenate([each.stacks / each.stacks.mean() for each in snapshots]),
        tournament=tournament,
        error_bound=bounds.max(axis=1),
    )


def clustered_mean(rows: Floats, tournament: Integers) -> tuple[Floats, Floats]:
    """Return each row's mean and its 95% margin. Players of one tournament are not independent."""
    from scipy import special

    mean, clusters = rows.mean(axis=1), len(np.unique(tournament))
    residuals = np.array([np.bincount(tournament, row) for row in rows - mean[:, None]])
    freedom = max(clusters - 1, 1)
    error = np.sqrt((residuals**2).sum(axis=1) * clusters / freedom) / len(tournament)
    return mean, special.stdtrit(freedom, 0.975) * error


def _named_models(models: Any) -> dict[str, Model]:
    if isinstance(models, Mapping):
        named = {str(name): as_model(model) for name, model in models.items()}
    else:
        several = isinstance(models, Iterable) and not isinstance(models, str)
        listed = [as_model(model) for model in (models if several else [models])]
        named = {model.name: model for model in listed}
        if len(named) < len(listed):
            raise InputError("two models have one name; pass a dict of names to models")
    if not named:
        raise InputError("models is empty: give at least one")
    return named


def _predict(
    snapshots: Sequence[Snapshot],
    trials: int,
    rng: np.random.Generator,
    workers: Workers,
    progress: bool,
    label: str,
    models: Sequence[Model],
) -> Floats:
    """Return three rows: every player's predicted share, its sampling variance and its bound."""
    seeds = random_words(rng, (len(snapshots), 2))
    jobs = list(zip(snapshots, models, seeds, strict=True))
    predict = partial(_predict_one, trials=trials)
    return np.hstack(
        run_each(
            predict, jobs, label, per_task=_SNAPSHOTS_PER_TASK, workers=workers, progress=progress
        )
    )


def _predict_one(snapshot: Snapshot, model: Model, seed: Seed, trials: int) -> Floats:
    shares = snapshot.prizes / snapshot.prizes.sum()
    return np.array(solve_or_simulate(model, snapshot.stacks, shares, trials, seed))


def _best_exponent(losses: Floats) -> float:
    """The loss is smooth in the exponent, so a spline through the grid finds its minimum."""
    from scipy.interpolate import CubicSpline

    candidates = np.linspace(_EXPONENTS[0], _EXPONENTS[-1], 301)
    return round(float(candidates[CubicSpline(_EXPONENTS, losses)(candidates).argmin()]), 2)
