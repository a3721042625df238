"""The expert's decisions on candidates: their log, and how they come from files and follow a changed table."""
