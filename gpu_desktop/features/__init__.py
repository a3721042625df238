"""From a table to integer codes (for densities) and a matrix (for classifiers)."""
