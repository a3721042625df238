"""From files to a table of text cells; the kinds and roles of its columns; the known positives."""
