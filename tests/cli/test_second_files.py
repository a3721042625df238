from pathlib import Path

import pandas as pd
import pytest

from tests.cli.running import RANK, read, run

BY_FILE = "rank t.csv --ignore known --ignore truth --method pnb --out out.csv --positives known.txt"


@pytest.mark.parametrize("line", ['"{}",{}', '"{}" {}', '"{}" "{}"', '"{}"\t{}'])
def test_the_row_names_of_r_are_not_taken_for_ids(frame, line):
    frame.assign(name=frame.index + 1).rename(columns={"name": "id"}).to_csv("t.csv", index=False)
    ids = (frame.index[frame.known == "yes"] + 1)[-12:]
    header = '"","x"' if "," in line else '"x"'
    Path("known.txt").write_text("\n".join([header, *(line.format(*pair) for pair in enumerate(ids, 1))]))
    assert run(BY_FILE) == 0
    assert set(frame.index + 1) - set(read().id.astype(int)) == set(ids)


def test_a_list_of_all_genes_with_all_their_diseases_is_warned_of_until_it_is_narrowed(frame, capsys):
    genes = [*frame.name[:40], *frame.name[20:50]]
    pd.DataFrame({"gene": genes, "disease": [*"A" * 20, *"B" * 20, *"C" * 30]}).to_csv("known.txt", index=False)
    assert run(BY_FILE) == 0 and '--where "disease=VALUE"' in capsys.readouterr().err
    assert run(f"{BY_FILE} --where disease=A --where disease=B") == 0 and "--where" not in capsys.readouterr().err
    assert set(read().name) == set(frame.name[40:])


def test_decisions_typed_in_below_an_export_count_and_one_against_a_known_row_is_told(frame, capsys):
    run(RANK)
    first, known = read(), frame.name[frame.known == "yes"].iloc[0]
    typed = pd.DataFrame({"name": [*first.name[-4:], known], "decision": "rejected"})
    pd.concat([first[:20].assign(decision="confirmed"), typed]).to_csv("marks.csv", index=False)
    assert run(f"{RANK} --decisions marks.csv") == 0
    assert set(read().name) == set(first.name[20:-4]) and f'"{known}" contradict' in capsys.readouterr().err
