"""Malmuth-Harville: the model and its estimators."""
