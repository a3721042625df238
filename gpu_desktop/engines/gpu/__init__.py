"""Generative PU learning: a density of the positives picks negatives, and a second stage learns from both."""
