"""From a file to a table of text cells, and what each column holds."""
