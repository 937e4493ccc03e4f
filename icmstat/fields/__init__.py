"""Stack distributions: fit one to a field, or estimate a field from what a lobby shows."""

from icmstat.fields._estimate import estimate
from icmstat.fields._fit import FamilyFit, FieldFit, fit
from icmstat.fields._sample import sample

__all__ = ["FamilyFit", "FieldFit", "estimate", "fit", "sample"]
