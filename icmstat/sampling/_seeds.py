"""From whatever a user passes as ``rng`` to the random words that seed chunks and kernels."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from icmstat._checks import InputError, quote

# Whatever numpy.random.default_rng takes, or a RandomState.
Seed: TypeAlias = Any


def as_generator(rng: Seed) -> np.random.Generator:
    if isinstance(rng, np.random.RandomState):
        # NumPy's own default_rng takes one only from version 2.2.
        return np.random.default_rng(rng.randint(2**32, size=8, dtype=np.uint32))
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise InputError(
            f"rng must be a seed of 0 or more, a NumPy generator or None; not {quote(rng)}"
        ) from None


def random_words(rng: np.random.Generator, shape: int | tuple[int, ...]) -> NDArray[np.uint64]:
    """Draw words with all 64 bits random. A generator's raw output may have only 32."""
    return rng.integers(2**64, size=shape, dtype=np.uint64)


def kernel_seed(rng: np.random.Generator) -> NDArray[np.uint64]:
    """Draw the starting state for a kernel's inlined generator."""
    return random_words(rng, 4)
