"""The GPU paper's experiment."""
