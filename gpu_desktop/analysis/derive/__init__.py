"""Suggesting derived columns."""
