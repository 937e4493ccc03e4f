"""Stack distributions: fit them, draw from them, and value a stack from what a lobby shows."""

from icmstat.fields._estimate import estimate
from icmstat.fields._fit import FamilyFit, FieldFit, fit
from icmstat.fields._pooled import PooledFit, fit_pooled
from icmstat.fields._sample import sample
from icmstat.fields._value import StackValue, value

__all__ = [
    "FamilyFit",
    "FieldFit",
    "PooledFit",
    "StackValue",
    "estimate",
    "fit",
    "fit_pooled",
    "sample",
    "value",
]
