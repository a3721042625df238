"""The saved project file."""
