"""The stored form of a study: its settings, list, review and comparison."""

from gpu_desktop.analysis.compare.result import (
    CompareSettings,
    Comparison,
    Contest,
    Curves,
    Failure,
    Figures,
    Measure,
    MethodResult,
)
from gpu_desktop.analysis.explain.result import Influence, Reason
from gpu_desktop.analysis.rank.result import Ranking, RunSettings
from gpu_desktop.analysis.rank.review import Audit, Decision, Review
from gpu_desktop.analysis.study import Study
from gpu_desktop.densities.network import BayesianNetwork
from gpu_desktop.diagnostics.check import Check
from gpu_desktop.engines.density_view import Arc, Component, DensityView
from gpu_desktop.estimates.hidden_share import HiddenShare
from gpu_desktop.features.codes import Variable
from gpu_desktop.validation.measures import Standings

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
    DensityView: "variables components known_likelihoods unlabeled_likelihoods cut",
    Variable: "name column states ordered",
    Component: "network weight arcs",
    BayesianNetwork: "cardinalities parents tables",
    Arc: "parent child strength",
    Comparison: "settings with_truth fold_count shares curve_share positive_share top_k chance methods failures "
    "pending ceiling positive negative notes",
    CompareSettings: "methods seed hidden_share use_truth options",
    MethodResult: "name title figures by_share curves",
    Figures: "f_positive f_negative precision recall flagged auc",
    Measure: "value spread",
    Curves: "recall false_alarms precision recovered",
    Failure: "name title message",
    Contest: "standings trials best too_close all_one_class verdict",
    Standings: "wins ties firsts mean_ranks",
}
