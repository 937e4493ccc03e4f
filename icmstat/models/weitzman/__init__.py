"""Malmuth-Weitzman: the model and its sampler."""
