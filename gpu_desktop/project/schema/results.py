"""The stored form of a study: its settings, list and review."""

from gpu_desktop.analysis.explain.result import Influence, Reason
from gpu_desktop.analysis.rank.result import Ranking, RunSettings
from gpu_desktop.analysis.rank.review import Audit, Decision, Review
from gpu_desktop.analysis.study import Study
from gpu_desktop.diagnostics.check import Check
from gpu_desktop.estimates.hidden_share import HiddenShare

FIELDS: dict[type, str] = {
    Study: "dataset settings ranking comparison compared_dataset review own_share budget",
    RunSettings: "method options seed forbidden_arcs required_arcs",
    Ranking: "dataset settings table features rows scores reasons truth truth_given known_rows known_scores "
    "confirmed_rows rejected_rows reviewed_scores hidden influences density checks description notes versions",
    HiddenShare: "estimate low high overlap",
    Reason: "column text effect",
    Influence: "column weight",
    Check: "code message column remedy action",
    Review: "decisions audit",
    Decision: "mark note promised",
    Audit: "keys population",
}
