"""The stored form of a study: its settings, list and review."""

from gpu_desktop.analysis.explain.result import Influence, Reason
from gpu_desktop.analysis.rank.result import Ranking, RunSettings
from gpu_desktop.analysis.rank.revision import Revision
from gpu_desktop.analysis.study import Study
from gpu_desktop.diagnostics.check import Check
from gpu_desktop.review.log import Action, Decision, MissingRecord, Review, SpotChecks

FIELDS: dict[type, str] = {
    Study: "dataset settings ranking comparison compared_dataset review revision frozen_at own_share budget "
    "recall_target saves",
    RunSettings: "method options seed forbidden_arcs required_arcs",
    Ranking: "dataset settings table features held_out members assessment rows known_rows reasons truth "
    "truth_given influences density checks description notes versions",
    Reason: "column effect value word standing",
    Influence: "column weight",
    Check: "code message column remedy action",
    Review: "log",
    Action: "id time decisions spot_checks undoes",
    Decision: "record mark note time reviewer route score chance",
    MissingRecord: "key cells",
    SpotChecks: "records chances population",
    Revision: "marked learned scores above reasons",
}
