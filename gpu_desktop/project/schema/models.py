"""The stored form of a density, and of a comparison of methods."""

from gpu_desktop.analysis.compare.result import (
    CompareSettings,
    Comparison,
    Curves,
    Failure,
    Figures,
    Leaderboard,
    Measure,
    MethodResult,
    Rates,
)
from gpu_desktop.densities.network import BayesianNetwork
from gpu_desktop.engines.density_view import Arc, Component, DensityView
from gpu_desktop.features.codes import Variable
from gpu_desktop.validation.assessment import Assessment
from gpu_desktop.validation.blocks import Blocks
from gpu_desktop.validation.measures import Standings

FIELDS: dict[type, str] = {
    Assessment: "scheme auc random_auc captured known effective_known blocks unusable clusters outside on_grid",
    Blocks: "boxes folds size gap metres",
    DensityView: "variables components known_likelihoods unlabeled_likelihoods cut",
    Variable: "name column states ordered cuts kind",
    Component: "network weight arcs",
    BayesianNetwork: "cardinalities parents tables",
    Arc: "parent child strength",
    Comparison: "settings with_truth fold_count shares curve_share positive_share top_k chance methods failures "
    "pending ceiling positive negative notes:protocol assumption scheme",
    CompareSettings: "methods seed hidden_share use_truth options",
    MethodResult: "name title figures by_share curves rates",
    Rates: "by_fold pooled recovered auc random_auc",
    Figures: "f_positive f_negative precision recall flagged auc",
    Measure: "value spread",
    Curves: "recall false_alarms precision recovered",
    Failure: "name title message",
    Leaderboard: "standings trials best too_close all_one_class verdict:headline remarks",
    Standings: "wins ties firsts mean_ranks",
}
