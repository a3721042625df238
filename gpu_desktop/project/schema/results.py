"""The stored form of a study: its settings and its list."""

from gpu_desktop.analysis.explain.result import Influence, Reason
from gpu_desktop.analysis.rank.result import Ranking, RunSettings
from gpu_desktop.analysis.rank.revision import Revision
from gpu_desktop.analysis.study import Study
from gpu_desktop.diagnostics.check import Check

FIELDS: dict[type, str] = {
    Study: "dataset settings ranking comparison compared_dataset review revision frozen_at own_share budget "
    "order recall_target stop_reason view saves",
    RunSettings: "method options seed forbidden_arcs required_arcs",
    Ranking: "dataset settings table features held_out members assessment rows known_rows reasons truth "
    "truth_given influences density checks description notes versions probe_scores time",
    Reason: "column effect value word standing",
    Influence: "column weight",
    Check: "code message column remedy action",
    Revision: "marked learned scores above reasons",
}
