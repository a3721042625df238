"""A project's model, applied to another table."""
