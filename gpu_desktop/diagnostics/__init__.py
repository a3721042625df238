"""Leaks, selection bias and lack of signal: found once, for engines and warnings alike."""
