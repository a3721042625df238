"""What the expert knows of the network: arrows that it must have, and links that it must not."""

import networkx as nx
from PySide6.QtWidgets import QListWidget, QWidget

from gpu_desktop.engines.registry import ENGINES
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.widgets.controls import Picker, button, label, named
from gpu_desktop.gui.widgets.layout import STRETCH, column, panel, row
from gpu_desktop.gui.widgets.theme import SMALL

NamedArc = tuple[str, str]


class ArcRules(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._name = ""
        self._listed: list[NamedArc] = []
        self.hint = label(role="small", wrap=True)
        self.direction = Picker("Direction of the arrow", {True: "Arrow from", False: "Arrow to"}, letters=9)
        self.other = Picker("The other column")
        self.require_button = button("Require it", self._require, tip="The network must have this arrow.")
        self.forbid_button = button("Forbid it", self._forbid, tip="No arrow may join the two, in either direction.")
        self._editor = panel(column(row(self.direction, (self.other, 1)), row(self.require_button, self.forbid_button)))
        self.rules = named(QListWidget(), "Your rules for the network")
        self.remove_button = button("Remove rule", self._remove)
        heading = row(label("Your rules", "strong"), STRETCH, self.remove_button)
        layout = column(self.hint, self._editor, heading, (self.rules, 1))
        layout.setContentsMargins(0, SMALL, 0, 0)
        self.setLayout(layout)

    def show_node(self, names: list[str], node: int, neighbours: list[int]) -> None:
        """Offer the columns that it is linked to first, as those are the ones to forbid."""
        self._name = names[node]
        others = dict.fromkeys([*neighbours, *range(len(names))])
        self.other.offer({names[other]: names[other] for other in others if other != node})
        self.refresh()

    def refresh(self) -> None:
        settings = self._session.study.settings
        heeding = {name: engine.title for name, engine in ENGINES.items() if engine.takes_arcs}
        if settings.method in heeding:
            self.hint.setText("Tell the network what you know of this column. Rules take effect when you run again.")
        else:
            self.hint.setText(f"The chosen method takes no rules. These do: {', '.join(heeding.values())}.")
        self._editor.setEnabled(settings.method in heeding and self.other.count() > 0)
        forbidden = {frozenset(arc): arc for arc in reversed(settings.forbidden_arcs)}.values()
        listed = [*settings.required_arcs, *reversed(forbidden)]
        texts = [f"Require {a} → {b}" if (a, b) in settings.required_arcs else f"Forbid {a} – {b}" for a, b in listed]
        if texts != [self.rules.item(index).text() for index in range(self.rules.count())]:
            self._listed = listed
            self.rules.clear()
            self.rules.addItems(texts)
            self.rules.setCurrentRow(0)
        self.remove_button.setEnabled(bool(listed))

    def _arc(self) -> NamedArc:
        return (self.other.value, self._name) if self.direction.value else (self._name, self.other.value)

    def _require(self) -> None:
        self._replace(self._arc(), required=(self._arc(),))

    def _forbid(self) -> None:
        # Forbidden one way only, an arrow would just turn round.
        self._replace(self._arc(), forbidden=(self._arc(), self._arc()[::-1]))

    def _remove(self) -> None:
        self._replace(self._listed[self.rules.currentRow()])

    def _replace(
        self, pair: NamedArc, required: tuple[NamedArc, ...] = (), forbidden: tuple[NamedArc, ...] = ()
    ) -> None:
        """Put these rules in place of any others on the two columns."""
        settings = self._session.study.settings
        required = (*(arc for arc in settings.required_arcs if set(arc) != set(pair)), *required)
        forbidden = (*(arc for arc in settings.forbidden_arcs if set(arc) != set(pair)), *forbidden)
        if nx.is_directed_acyclic_graph(nx.DiGraph(list(required))):
            self._session.update_settings(required_arcs=required, forbidden_arcs=forbidden)
        else:
            self._session.refuse("With that arrow, your required arrows would go round in a circle. Remove one first.")
