"""What the self-test does. It reads every format, runs every method and writes every export, because a module that
a frozen program lacks shows only when it is used.
"""

import csv
from collections.abc import Callable

from gpu_desktop.base.about import bundled
from gpu_desktop.charts.chart import SAVE_FORMATS
from gpu_desktop.engines.registry import ENGINES
from gpu_desktop.export.network import FORMATS as NETWORK_FORMATS
from gpu_desktop.gui.self_test.driver import expect
from gpu_desktop.gui.self_test.inputs import KNOWN_DOIS, write_references
from gpu_desktop.gui.self_test.places_tour import PlacesTour
from gpu_desktop.gui.self_test.visit import Visit
from gpu_desktop.gui.shell.exports import SHEET_FORMATS
from gpu_desktop.gui.shell.saving import DISCARD
from gpu_desktop.gui.shell.session import Step
from gpu_desktop.gui.steps.candidates.tab import CandidatesTab
from gpu_desktop.gui.steps.compare.tab import CompareTab
from gpu_desktop.gui.steps.data.tab import DataTab
from gpu_desktop.gui.steps.known.tab import PASTED, KnownTab
from gpu_desktop.gui.steps.model.tab import ModelTab
from gpu_desktop.gui.steps.run.tab import RunTab
from gpu_desktop.tables.samples import SAMPLES

TABLE_FORMATS = (".csv", ".tsv", ".csv.gz", ".xlsx", ".xls", ".ods", ".arff")
_COMPARED = ("gpu-bn", "elkan-noto", "pnb")
_SAMPLE = SAMPLES[0]


class Tour(Visit):
    def take(self, report: Callable[[str], None]) -> None:
        places = PlacesTour(self._driver, self._folder)
        for title, part in (
            ("Rank a sample", self._rank_sample),
            ("Review and export the candidates", self._export_candidates),
            ("Save the charts and the network", self._export_model),
            ("Compare methods", self._compare),
            ("Write the reports", self._write_reports),
            ("Save and reopen the project", self._reopen_project),
            ("Score another table", self._score_table),
            ("Read every file format", self._read_formats),
            ("Run every method", self._run_methods),
            ("Read and write references", self._screen_references),
            ("Map the synthetic island", places.map_sample),
            ("Read GIS files in two projections", places.read_layers),
            ("Write GIS files", places.write_maps),
            ("Open the manual", self._open_manual),
        ):
            report(f"{title}...")
            part()

    def _rank_sample(self) -> None:
        self._photograph("0-welcome")
        self._driver.click(self._tab(Step.DATA, DataTab).welcome.samples[_SAMPLE.name])
        self._expect(self._session.has_done(Step.KNOWN), "The sample did not open.")
        for step, name in ((Step.DATA, "1-data"), (Step.KNOWN, "2-known-positives"), (Step.RUN, "3-run")):
            self._driver.go_to(step)
            self._photograph(name)
        self._run()
        truth, rows = self._session.ranking.truth, self._session.ranking.rows
        expect(
            truth is not None and truth[rows[:50]].mean() > 3 * truth[rows].mean(),
            "The list is little better than chance.",
        )

    def _export_candidates(self) -> None:
        tab = self._tab(Step.CANDIDATES, CandidatesTab)
        self._driver.click_cell(tab.table, 0, 1)
        self._driver.press(tab.table, "c")
        expect(len(self._session.study.review.decisions) == 1, "The mark was not kept.")
        self._photograph("4-candidates")
        for suffix in SHEET_FORMATS:
            self._export_list(f"candidates{suffix}")
        with (self._folder / "candidates.csv").open(encoding="utf-8-sig", newline="") as file:
            ranks = [line["rank"] for line in csv.DictReader(file) if line["decision"] != "confirmed"]
        expect(ranks == [str(rank + 1) for rank in range(len(self._session.ranking.rows) - 1)], "The CSV lacks rows.")

    def _export_model(self) -> None:
        tab = self._tab(Step.MODEL, ModelTab)
        self._photograph("5-model")
        for suffix in SAVE_FORMATS:
            self._write(tab.distributions.view.save_button.click, f"likelihoods{suffix}")
        self._write(tab.graph.save_picture, "network.png")
        for suffix in NETWORK_FORMATS:
            self._write(tab.graph.save_network, f"network{suffix}")

    def _compare(self) -> None:
        tab = self._tab(Step.COMPARE, CompareTab)
        tab.methods.tick(_COMPARED)
        self._driver.click(tab.methods.use_truth)  # the shorter of the two protocols
        self._driver.click(tab.methods.start_button)
        comparison = self._session.study.comparison
        self._expect(comparison and len(comparison.methods) == len(_COMPARED), "A compared method failed.")
        self._photograph("6-compare")
        self._write(tab.results.export_button.click, "comparison.xlsx")

    def _write_reports(self) -> None:
        exports = self._tab(Step.CANDIDATES, CandidatesTab).exports
        for name in ("report.html", "report.pdf"):
            self._write(exports.report_button.click, name)

    def _reopen_project(self) -> None:
        before = self._session.study
        assert before.ranking is not None
        self._write(self._window.save_button.click, "project.gpuproj")
        self._driver.do(self._window.opener.close)
        self._driver.click(self._tab(Step.DATA, DataTab).welcome.open, self._folder / "project.gpuproj")
        self._expect(self._session.has_done(Step.RUN), "The project did not open.")
        is_same = (self._session.ranking.rows == before.ranking.rows).all()
        expect(is_same and self._session.study.review == before.review, "The project came back changed.")

    def _score_table(self) -> None:
        exports = self._tab(Step.CANDIDATES, CandidatesTab).exports
        self._driver.do(exports.score_table, _SAMPLE.path)
        self._expect(exports.scored_window, "The table was not scored.")
        assert exports.scored_window is not None
        self._write(exports.scored_window.export_button.click, "scored.csv")
        exports.scored_window.close()
        fitted = self._session.stages.fitted(self._session.ranking)
        expect(not fitted.warning, "The rebuilt model does not give the stored scores.")

    def _read_formats(self) -> None:
        readings = []
        for suffix in TABLE_FORMATS:
            path = bundled("resources") / "self_test" / f"synthetic{suffix}"
            self._driver.do(self._window.opener.choose_file, path, DISCARD)
            table = self._session.dataset.table
            self._expect(table.path == path, f"{path.name} did not open.")
            readings.append((table.names, table.column("colour").cells().tolist()))
            expect(readings[-1] == readings[0], f"{path.name} was read differently from the CSV file.")

    def _run_methods(self) -> None:
        known = self._tab(Step.KNOWN, KnownTab).column
        self._driver.click_cell(known.values, known.shown_values.index("known"))
        for name in ENGINES:
            tab = self._tab(Step.RUN, RunTab)
            self._driver.click(tab.methods.radios[name], wait=False)
            self._driver.click(tab.run_button)
            ranking = self._session.study.ranking
            self._expect(ranking and ranking.settings.method == name, f"The method {name} gave no list.")

    def _screen_references(self) -> None:
        ris, nbib = write_references(self._folder / "inputs")
        for path in (nbib, ris):
            self._driver.do(self._window.opener.choose_file, path, DISCARD)
            self._expect(self._session.dataset.table.path == path, f"{path.name} did not open.")
        known = self._tab(Step.KNOWN, KnownTab)
        self._driver.click(known.ways[PASTED])
        self._driver.do(lambda: known.pasted.positives.setPlainText("\n".join(KNOWN_DOIS)))
        self._driver.wait_until(lambda: self._session.has_done(Step.KNOWN), "the pasted DOIs")
        self._run()
        tab = self._tab(Step.CANDIDATES, CandidatesTab)
        self._driver.click_cell(tab.table, 0, 1)
        self._driver.press(tab.table, "cr")
        expect(len(self._session.study.review.decisions) == 2, "The marks were not kept.")
        self._export_list("candidates.ris")

    def _open_manual(self) -> None:
        self._window.menus.show_help()
        manual = self._window.menus.help
        assert manual is not None
        for page in range(manual.pages.count()):
            manual.pages.setCurrentRow(page)
        expect(manual.pages.count() and manual.page.toPlainText(), "The manual is missing.")
        manual.close()
