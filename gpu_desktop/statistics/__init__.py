"""Arrays in, numbers out: folds, measures, the hidden share, calibration."""
