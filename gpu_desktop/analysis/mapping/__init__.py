"""What a map shows of a list: the scene, and the targets in it."""
