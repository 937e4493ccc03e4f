"""Users' text and files to arrays. The public names are in ``icmstat``."""
