"""Ranked lists, comparisons, reports and network files."""
