"""The six tabs, a folder each."""
