"""Kinds, numbers, dates and guessed roles."""
