"""From a result to a matplotlib figure, for the window and the report alike."""
