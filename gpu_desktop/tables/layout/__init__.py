"""Which rows are the header, and which are no records."""
