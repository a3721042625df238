"""Step 3: starting the search."""

from PySide6.QtWidgets import QWidget

from gpu_desktop.base.errors import counted
from gpu_desktop.engines.settings import SettingValue
from gpu_desktop.gui.shell.session import Session, Step
from gpu_desktop.gui.steps.known.counts import Counts
from gpu_desktop.gui.steps.known.matching import Matcher
from gpu_desktop.gui.steps.run.methods import MethodList
from gpu_desktop.gui.steps.run.settings_form import SettingsForm
from gpu_desktop.gui.steps.run.stages import StageList
from gpu_desktop.gui.steps.tab import Tab
from gpu_desktop.gui.widgets.controls import button, label
from gpu_desktop.gui.widgets.layout import STRETCH, Fold, column, panel, row, scrolling
from gpu_desktop.gui.widgets.messages import Banner
from gpu_desktop.gui.widgets.theme import LARGE, MEDIUM
from gpu_desktop.tables.samples import SAMPLES

_SIDE_WIDTH = 460


class RunTab(Tab):
    needs = Step.KNOWN
    icon = "run"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.methods, self.counts, self.state = MethodList(), Counts(), Banner()
        self._question, self._features = label(wrap=True), label(role="muted", wrap=True)
        self.run_button = button("Run", lambda: session.run(), "run", "primary", "Rank the rows (Ctrl+R)")
        self.run_button.setProperty("large", True)
        self.stages = StageList(session.worker)
        self.form = SettingsForm()
        self.reset = button("Back to the defaults", lambda: self._edit({}, 0), "undo", "quiet")
        self.settings = Fold("Settings", panel(column(self.form, row(STRETCH, self.reset))))
        side = column(
            label("Ready to search", "heading"),
            self._question,
            self.counts,
            self._features,
            self.run_button,
            self.stages,
            self.state,
            self.settings,
            STRETCH,
            gap=MEDIUM,
            margin=LARGE,
        )
        card = panel(column(scrolling(side)), "card")
        card.setFixedWidth(_SIDE_WIDTH)
        self.body.addLayout(row((self.methods, 1), card, gap=MEDIUM), 1)

        self._matcher = Matcher(self, session.lookups)
        self._matcher.matched.connect(self.counts.show_match)
        self.methods.chosen.connect(self._choose_method)
        self.form.edited.connect(self._edit)

    def refresh(self) -> None:
        session, study = self.session, self.session.study
        dataset, settings = study.dataset, study.settings
        self._matcher.follow(dataset)
        self._question.setText(next((sample.question for sample in SAMPLES if sample.path == dataset.table.path), ""))
        self._question.setVisible(bool(self._question.text()))
        self._features.setText(f"It learns from {counted(len(dataset.features), 'column')} of {dataset.table.name}.")
        self.methods.show_method(settings.method)
        self.form.show_settings(settings)
        self.reset.setEnabled(bool(settings.options or settings.seed))
        words = "Running…" if session.is_running else "Run" if study.ranking is None else "Run again"
        self.run_button.setText(f" {words}")
        self.run_button.setEnabled(not session.is_running)
        self._show_state()

    def first_control(self) -> QWidget:
        return self.run_button

    def forget(self) -> None:
        self._matcher.follow(None)

    def _show_state(self) -> None:
        session = self.session
        if any(spec.question for spec in session.dataset.features):
            offer = ("Answer it", lambda: session.go_to(Step.DATA))
            self.state.say("A question about your table is still open.", "warning", offer)
        elif session.is_running or session.study.ranking is None:
            self.state.hide()
        elif session.is_out_of_date:
            self.state.say("Something has changed since the last run.", "warning")
        else:
            self.state.say("The list is up to date.", "good", ("See it", lambda: session.go_to(Step.CANDIDATES)))

    def _choose_method(self, name: str) -> None:
        if name != self.session.study.settings.method:
            self.session.update_settings(method=name, options={})

    def _edit(self, options: dict[str, SettingValue], seed: int) -> None:
        self.session.update_settings(options=options, seed=seed)
