"""Several methods, cross-validated on the same folds."""
