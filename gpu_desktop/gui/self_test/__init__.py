"""Working the real window as a user would."""
