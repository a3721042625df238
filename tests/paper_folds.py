"""Synthetic folds, laid out as the GPU paper's authors lay out theirs."""

import tarfile

HEADER = "@relation toy\n% a remark\n@attribute colour {red,blue,''}\n@attribute class {yes,no}\n\n@data\n\n"
PARTS = {
    "train_pos": ["red,yes"] * 6,
    "train_unl": ["red,yes"] * 3 + ["blue,no"] * 9,
    # Going by colour finds two of the three negatives and mistakes no positive: an F-score of 0.8.
    "test": ["blue,no", "blue,no", "red,no", "red,yes"],
}


def write_folds(folder, packed=False):
    files = []
    for percent in (30, 50):
        for number in (1, 2):
            for part, rows in PARTS.items():
                files.append(folder / f"toy_set_{part}_{percent}_{number}.arff")
                files[-1].write_text(HEADER + "\n".join(rows))
    if packed:
        with tarfile.open(folder / "toy_set.tar.gz", "w:gz") as archive:
            for file in files:
                archive.add(file, file.name)
                file.unlink()
    (folder / "table2.csv").write_text("dataset,percent,pnb,ptan\ntoy_set,30,0.7,0.5\ntoy_set,50,0.6,0.6\n")
    return folder
