"""Decisions priced in money. The public names are in ``icmstat``."""
