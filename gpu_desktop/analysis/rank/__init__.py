"""The main job: from a dataset to a ranked list."""
