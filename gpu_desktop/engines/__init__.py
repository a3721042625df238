"""The PU methods: one a file, behind one interface and one registry."""
