"""The published methods that GPU is compared with."""
