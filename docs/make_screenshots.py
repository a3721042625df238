"""Make the pictures in docs/images by working the real window through the yeast sample.

python docs/make_screenshots.py [FOLDER] [--dark]

QT_SCALE_FACTOR=2 shows the window as on a screen at 200%.
"""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from gpu_desktop.gui.self_test.driver import Driver, driven_window
from gpu_desktop.gui.shell.session import Step
from gpu_desktop.gui.widgets.theme import theme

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


if __name__ == "__main__":
    main()
