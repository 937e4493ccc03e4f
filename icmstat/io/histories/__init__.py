"""Hand histories, pasted seat lines and tournament summaries."""
