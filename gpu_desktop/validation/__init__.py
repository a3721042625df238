"""Splitters, the one cross-fitting loop, and measures."""
