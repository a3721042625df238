"""The run's warnings, one at a time so that the table keeps its room, each with its remedy."""

from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.base.errors import counted, quoted
from gpu_desktop.diagnostics.check import Check, Remedy
from gpu_desktop.diagnostics.checks import apply_remedy
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.widgets.controls import button
from gpu_desktop.gui.widgets.icons import set_icon
from gpu_desktop.gui.widgets.messages import Banner, Offer


class ChecksBar(Banner):
    """Its owner finds a place for `reminder`, which brings the warnings back once they are hidden."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._ranking: Ranking | None = None
        self.reminder = button("", lambda: self._show(0), role="quiet", tip="Show the warnings again")
        set_icon(self.reminder, "warning", "warn")

    def show_ranking(self, ranking: Ranking | None) -> None:
        if ranking is not self._ranking:
            self._ranking = ranking
            self._show(0)

    def _show(self, index: int | None) -> None:
        checks = self._ranking.checks if self._ranking else ()
        self.reminder.setText(f" {len(checks)}")
        self.reminder.setAccessibleName(f"Show the {counted(len(checks), 'warning')} again")
        self.reminder.setVisible(bool(checks) and index is None)
        if index is None or not checks:
            self.say("")
            return
        check = checks[index]
        offers: list[Offer] = [(check.action, lambda: self._mend(check))] if check.remedy else []
        if check.code == "biased-labels":
            offers.append(("It is a real trait", lambda: self._call_trait(check.column)))
        if len(checks) > 1:
            offers.append((f"Next ({index + 1} of {len(checks)})", lambda: self._show((index + 1) % len(checks))))
        self.say(check.message, "warning", *offers, ("Hide", lambda: self._show(None)))

    def _call_trait(self, column: str | None) -> None:
        assert column is not None
        self._session.update_dataset(traits=tuple(dict.fromkeys((*self._session.dataset.traits, column))))
        self._session.run()
        self._session.notify(f"{quoted(column)} now counts in full. You can take that back on the Data tab.")

    def _mend(self, check: Check) -> None:
        self._session.update(dataset=apply_remedy(self._session.dataset, check))
        self._session.run()
        if check.remedy is Remedy.LEAVE_OUT_COLUMN and check.column is not None:
            self._session.notify(f"{quoted(check.column)} is now left out. You can take it back in on the Data tab.")
