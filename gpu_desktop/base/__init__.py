"""Errors, progress and cancellation, atomic writes: what every other layer stands on."""
