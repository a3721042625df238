"""Why rows scored as they did, and what a network implies."""
