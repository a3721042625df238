"""Where people looked: an optional file that lets the method allow for an uneven search."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.labels import describe_positives, match_labels, other_records
from gpu_desktop.dataset.positives_file import read_second_table, searched_in
from gpu_desktop.dataset.sources import LabelSource, Locations, WholeRows
from gpu_desktop.features.prepare import FEWEST_SEARCHED
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.widgets.controls import ElidedLabel, button
from gpu_desktop.gui.widgets.dialogs import ask_open
from gpu_desktop.gui.widgets.layout import column, row
from gpu_desktop.gui.widgets.messages import Banner
from gpu_desktop.tables.options import ReadOptions

_WHY = (
    "People find things where they look. Give the records of everything that the same search turned up, such as all "
    "bird sightings, and the search can tell a good place from a much-visited one."
)


class SearchedLine(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.status = ElidedLabel(role="small")
        self.choose_button = button("Where people looked…", self._choose, "search", "quiet", _WHY)
        self.remove_button = button("", lambda: session.update_dataset(searched=None), "close", "quiet", "Remove it")
        self.offer = Banner()
        self.setLayout(column(self.offer, row(self.choose_button, (self.status, 1), self.remove_button)))

    def show_dataset(self, dataset: Dataset) -> None:
        """Offered where the known positives come in a file of rows, or have places: the other rows can then too."""
        self.setVisible(dataset.has_places or dataset.searched is not None or isinstance(dataset.positives, WholeRows))
        self.status.setText(describe_positives(dataset.searched) if dataset.searched else "Optional")
        self.remove_button.setVisible(dataset.searched is not None)
        source, others = dataset.positives, other_records(dataset)
        if (
            dataset.searched is None
            and others >= FEWEST_SEARCHED
            and isinstance(source, WholeRows | Locations)
            and (path := source.table.path)
        ):
            text = f"The file's {others:,} other records show where people looked. Allow for an uneven search?"
            self.offer.say(text, "info", ("Use them", partial(self._read, path, source.origin.sheet)))
        else:
            self.offer.say("")

    def _choose(self) -> None:
        if path := ask_open(self, "Open the records of where people looked"):
            self._read(path, None)

    def _read(self, path: Path, sheet: str | None) -> None:
        dataset = self._session.dataset

        def work(progress: Progress) -> LabelSource:
            source = searched_in(read_second_table(path, ReadOptions(sheet=sheet), progress), dataset, progress.quiet())
            match_labels(dataset, source, progress.quiet())  # refuses a file that matches nothing
            return source

        def done(source: LabelSource) -> None:
            if self._session.dataset.table is dataset.table:
                self._session.update_dataset(searched=source)

        self._session.worker.start(Job("Reading where people looked", work, done))
