"""The one sampling engine: chunks, seeds, workers, stopping and errors. Internal to icmstat."""
