"""Make the pictures in docs/images by working the real window through the samples and two synthetic jobs.

python docs/make_screenshots.py [FOLDER] [--dark]

QT_SCALE_FACTOR=2 shows the window as on a screen at 200%.
"""

import argparse
import os
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from synthetic_jobs import write_ledger, write_references

from gpu_desktop.dataset.labels import ColumnValues
from gpu_desktop.gui.self_test.driver import Driver, driven_window
from gpu_desktop.gui.shell.saving import DISCARD
from gpu_desktop.gui.shell.session import Step
from gpu_desktop.gui.steps.data.additions_menu import AdditionsMenu
from gpu_desktop.gui.steps.known.tab import PASTED
from gpu_desktop.gui.steps.tab import Tab
from gpu_desktop.gui.widgets.theme import theme
from gpu_desktop.tables.columns.spec import Role

COMPARED = ("auto", "gpu-bn", "elkan-noto", "pnb")


def photograph(driver: Driver, target: Path) -> None:
    driver.window.steps.setFocus()
    driver.window.steps.clearFocus()
    driver.photograph(target)
    with Image.open(target) as picture:
        small = picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE)
    small.save(target, optimize=True)


def walk_through(driver: Driver, folder: Path) -> None:
    photograph(driver, folder / "welcome.png")
    driver.click(driver.go_to(Step.DATA).welcome.samples["yeast"])
    for step, name in ((Step.DATA, "data"), (Step.KNOWN, "known-positives"), (Step.RUN, "run")):
        tab = driver.go_to(step)
        photograph(driver, folder / f"{name}.png")
    driver.click(tab.run_button)
    photograph(driver, folder / "candidates.png")
    driver.go_to(Step.MODEL)
    photograph(driver, folder / "model.png")
    methods = driver.go_to(Step.COMPARE).methods
    methods.tick(COMPARED)
    driver.click(methods.use_truth)  # unticked: the estimates, which are what most users will see
    driver.click(methods.start_button)
    photograph(driver, folder / "compare.png")


def run(driver: Driver) -> Tab:
    driver.click(driver.go_to(Step.RUN).run_button)
    return driver.go_to(Step.CANDIDATES)


def screening(driver: Driver, folder: Path, scratch: Path) -> None:
    driver.do(driver.window.opener.choose_file, write_references(scratch), DISCARD)
    known = driver.go_to(Step.KNOWN)
    driver.click(known.ways[PASTED])
    driver.do(lambda: known.pasted.positives.setPlainText("\n".join(f"10.5555/synthetic.{n}" for n in range(8))))
    driver.wait_until(lambda: driver.session.has_done(Step.KNOWN))
    tab = run(driver)
    driver.click(tab.read_button)
    for _ in range(12):
        driver.press(tab.focus_view.record, "c")
    photograph(driver, folder / "screening.png")


def mapping(driver: Driver, folder: Path) -> None:
    driver.do(driver.window.opener.close, DISCARD)
    driver.click(driver.go_to(Step.DATA).welcome.samples["synthetic_island"])
    run(driver)
    photograph(driver, folder / "mapping.png")


def auditing(driver: Driver, folder: Path, scratch: Path) -> None:
    driver.do(driver.window.opener.choose_file, write_ledger(scratch), DISCARD)
    dataset = replace(driver.session.dataset, positives=ColumnValues("fraud", ("yes",)))
    dataset = dataset.with_role("fraud", Role.LABEL).with_role("value", Role.AMOUNT)
    driver.do(lambda: driver.session.update(dataset=dataset))
    menu = driver.go_to(Step.DATA).findChild(AdditionsMenu)
    driver.do(menu.derive)
    driver.click(menu.dialog.suggest_button)
    driver.click(menu.dialog.add_button)
    driver.do(run(driver).tools.by_value.trigger)
    photograph(driver, folder / "auditing.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).parent / "images")
    parser.add_argument("--dark", action="store_true")
    flags = parser.parse_args()
    flags.folder.mkdir(exist_ok=True)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with TemporaryDirectory() as scratch, driven_window(Path(scratch)) as driver:
        theme().set_mode("dark" if flags.dark else "light")
        driver.do(driver.window.begin)
        walk_through(driver, flags.folder)
        screening(driver, flags.folder, Path(scratch))
        mapping(driver, flags.folder)
        auditing(driver, flags.folder, Path(scratch))


if __name__ == "__main__":
    main()
