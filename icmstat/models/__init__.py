"""Models that turn chips into places. The public names are in ``icmstat``."""
