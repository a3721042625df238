"""The steps behind `packaging/build` and `packaging/check`."""
