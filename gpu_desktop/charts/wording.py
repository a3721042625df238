"""What is said of the structure graph, which the window and the figure each draw in their own way."""

STRUCTURE_TITLE = "How the columns go together among known positives"
NOT_CAUSES = "Arrows are not causes: they only show which columns tell about each other."
STRUCTURE_HELP = (
    "Each box is a column. An arrow joins two columns when knowing one helps to guess the other among the known "
    f"positives; the thicker it is, the more it helps. {NOT_CAUSES} Many could be turned round and fit just as well."
)
