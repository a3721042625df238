"""Measurements of accuracy and speed, each beside a peer. Not part of the installed package."""
