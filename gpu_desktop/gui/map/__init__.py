"""The map, beside any table of rows that have places."""
