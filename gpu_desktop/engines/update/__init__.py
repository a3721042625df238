"""Learning from review decisions without a new fit, for every engine."""
