"""Simulations and models judged against exact and real results. Public names are in ``icmstat``."""
