"""The report: one offline page with all that a colleague needs to judge the list and repeat it."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.base.about import NAME, account_name, bundled
from gpu_desktop.base.files import atomic_write
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.charts.palette import LIGHT
from gpu_desktop.export.candidates import write_decisions
from gpu_desktop.export.report_content import report_content


@dataclass(frozen=True)
class _Picture:
    source: str
    width: int
    height: int


def write_report(
    target: Path,
    listing: Listing,
    progress: Progress = UNWATCHED,
    decision_files: Sequence[Path] = (),
    author: str = "",
) -> None:
    page = report_page(target, listing, progress, decision_files=decision_files, author=author)
    with atomic_write(target, listing.study.dataset.input_paths) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")


def report_page(
    target: Path,
    listing: Listing,
    progress: Progress = UNWATCHED,
    paper: tuple[int, int] | None = None,
    decision_files: Sequence[Path] = (),
    author: str = "",
) -> str:
    """Return the HTML, and write beside `target` the files that its command needs.

    Given the size of a sheet of `paper` in pixels, it keeps to what Qt's text engine can set.
    """
    from gpu_desktop.charts.rendering import render_file  # loads matplotlib

    content = report_content(listing, target, decision_files, author or account_name())
    pictures = {}
    for chart in progress.stage("Drawing the charts", 0.1, 1).over(content.charts):
        data = base64.b64encode(render_file(chart, ".png", titled=False)).decode()
        width, height = chart.size
        scale = 1 if paper is None else min(1, paper[0] / width, 0.7 * paper[1] / height)
        pictures[chart] = _Picture(f"data:image/png;base64,{data}", int(width * scale), int(height * scale))
    if content.command.decisions is not None:
        write_decisions(content.command.decisions, listing, progress=progress.quiet())
    if content.command.ids is not None:
        with atomic_write(content.command.ids[0]) as draft:
            draft.write_text(content.command.ids[1], encoding="utf-8", errors="replace")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string((bundled("resources") / "report.html").read_text(encoding="utf-8"))
    return template.render(product=NAME, report=content, pictures=pictures, colour=LIGHT, on_paper=paper is not None)
