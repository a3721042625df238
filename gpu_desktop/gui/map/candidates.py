"""The Candidates tab's table with its map, each following the other."""

from functools import partial

from gpu_desktop.analysis.mapping.scene import listing_scene
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.gui.map.pane import MapPane
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.table import CandidateTable


class CandidatesMap(MapPane):
    def __init__(self, controller: ListController, table: CandidateTable) -> None:
        super().__init__(controller.session, table)
        self._controller, self._table = controller, table
        self._listing: Listing | None = None
        controller.listed.connect(self._follow_list)
        table.chosen.connect(self._follow_row)
        self.picked.connect(table.reveal)

    def _follow_list(self) -> None:
        old, self._listing = self._listing, (new := self._controller.listing)
        if new is None or old is None or new.ranking is not old.ranking:
            self.show_scene(None)
            self._follow_row()
        if new is not None:
            self.work_out_scene(partial(listing_scene, new, self.scene.places if self.scene else None))

    def _follow_row(self) -> None:
        """The table may show a new list before we have heard of it, and its rows are not those of the old map."""
        listing = self._table.candidates.listing
        if listing is not None and self._listing is not None and listing.ranking is self._listing.ranking:
            self.select(self._table.current_row)
