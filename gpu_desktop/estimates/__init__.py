"""The one owner of every count, chance and range."""
