"""ASReview's default model on one review, learning after every paper. It runs in a Python that has `asreview`.

It takes a task as JSON on standard input (`file`, `prior` rows, `reads`), and prints the rows in the order read.
"""

import json
import sys

import pandas as pd
from asreview import ActiveLearningCycle, Simulate
from asreview.models.models import get_ai_config


def main():
    task = json.load(sys.stdin)
    papers, prior = pd.read_csv(task["file"]).fillna({"title": "", "abstract": ""}), task["prior"]
    cycle = ActiveLearningCycle.from_meta(get_ai_config()["value"])
    run = Simulate(
        papers[["title", "abstract"]], papers["truth"], cycle, len(prior) + task["reads"], print_progress=False
    )
    run.label(prior)
    run.review()
    json.dump(run._results["record_id"].tolist()[len(prior) :], sys.stdout)


if __name__ == "__main__":
    main()
