"""Bayesian networks and mixtures of trees on integer codes."""
