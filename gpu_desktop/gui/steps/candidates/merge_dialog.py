"""A colleague's decisions, shown before they are taken in."""

from PySide6.QtWidgets import QLineEdit, QWidget

from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.base.errors import counted
from gpu_desktop.charts.wording import decision_text
from gpu_desktop.gui.widgets.controls import button, label, named
from gpu_desktop.gui.widgets.grid import Grid
from gpu_desktop.gui.widgets.layout import row
from gpu_desktop.gui.widgets.sheet import Sheet
from gpu_desktop.review.agreement import agreement
from gpu_desktop.review.colleague import merge_action
from gpu_desktop.review.log import Action, Decision, Review

_CONFLICT, _NEW, _NOTE, _LOST, _AGREES = _FATES = ("Conflict", "New", "Adds a note", "Not in the table", "Agrees")


class MergeDialog(Sheet):
    def __init__(self, parent: QWidget, listing: Listing, review: Review, theirs: list[Decision], source: str) -> None:
        super().__init__(parent, f"Merge the decisions in {source}")
        self._review, self._theirs, self._source = review, theirs, source
        self.colleague = named(QLineEdit("Colleague"), "Whose decisions these are")
        action = self.action()
        fates = [(_fate(review, made), made) for made in action.decisions]
        fates += [
            (_AGREES if each.decision.mark is each.first_mark else _CONFLICT, each.decision)
            for each in action.second_opinions
        ]
        fates.sort(key=lambda pair: _FATES.index(pair[0]))
        tally = [f"{fate}: {count:,}" for fate in _FATES if (count := sum(each == fate for each, _ in fates))]
        agreed = agreement(review.after(action))
        self.summary = label(". ".join(tally) + "." if fates else "You have all of these already.", "heading", True)
        advice = "None of your marks is overwritten. Conflicts are listed for you to settle, and Undo takes all back."
        self.grid = Grid("Decisions to merge")
        lines = [
            (
                listing.name(made.record) if isinstance(made.record, int) else made.record.name,
                fate,
                decision_text(review.decisions.get(made.record)),
                decision_text(made),
            )
            for fate, made in fates
        ]
        self.grid.show_lines(["Record", "What happens", "Yours", "Theirs"], lines)
        self.merge_button = button(f"Merge {counted(len(fates), 'decision')}", self.accept, role="primary")
        self.merge_button.setEnabled(bool(fates))
        self.finish(
            self.summary,
            label(f"{agreed.text if agreed else ''} {advice}".strip(), wrap=True),
            (self.grid, 1),
            row(label("Sign those that bear no name as"), (self.colleague, 1)),
            buttons=[button("Cancel", self.reject), self.merge_button],
            size=(760, 520),
        )

    def action(self) -> Action:
        return merge_action(self._review, self._theirs, self._source, self.colleague.text().strip() or "Colleague")


def _fate(review: Review, made: Decision) -> str:
    if not isinstance(made.record, int):
        return _LOST
    ours = review.decisions.get(made.record)
    return _NEW if made.mark and not (ours and ours.mark) else _NOTE
