"""The six steps of the window, one file each."""
