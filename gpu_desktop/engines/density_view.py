"""What an engine's density has learned, as plain data for the Model tab and the project file."""

from dataclasses import dataclass

from gpu_desktop.base.arrays import Floats
from gpu_desktop.densities.network import BayesianNetwork
from gpu_desktop.features.codes import Variable


@dataclass(frozen=True)
class Arc:
    parent: int
    child: int
    strength: float  # what the parent tells of the child among known positives, in nats; never negative


@dataclass(frozen=True, eq=False)
class Component:
    """The one network of a plain density, or one tree of a mixture."""

    network: BayesianNetwork
    weight: float
    arcs: tuple[Arc, ...]


@dataclass(frozen=True, eq=False)
class DensityView:
    variables: tuple[Variable, ...]
    components: tuple[Component, ...]
    known_likelihoods: Floats  # log-likelihoods of known positives, each under a density that did not see it
    unlabeled_likelihoods: Floats
    cut: float | None  # unlabeled rows at or below it serve as reliable negatives; None where there is no cut
