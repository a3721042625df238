"""Ways to hold rows out: one a file, behind one interface and one registry."""
