"""What the user has said: the table, its known positives and its axes."""
