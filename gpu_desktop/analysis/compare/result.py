"""What a comparison of methods takes and gives, as plain data for the window, the exports and the project file."""

from dataclasses import dataclass, field

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.engines.settings import SettingValue
from gpu_desktop.validation.measures import Standings

DEFAULT_METHODS = ("auto", "gpu-bn", "elkan-noto", "pnb", "pu-bagging", "naive")


@dataclass(frozen=True)
class CompareSettings:
    methods: tuple[str, ...] = DEFAULT_METHODS
    seed: int = 0
    hidden_share: float | None = None  # the user's own figure, in place of the estimate
    use_truth: bool = True  # measure against the column of true classes, if the dataset has one
    options: dict[str, dict[str, SettingValue]] = field(default_factory=dict)  # by method, where not its defaults


@dataclass(frozen=True)
class Measure:
    value: float
    spread: float  # the standard deviation over the folds


@dataclass(frozen=True)
class Figures:
    """One method's measures on held-out rows. Without true classes, all but `recall` and `flagged` are estimates."""

    f_positive: Measure
    f_negative: Measure
    precision: Measure
    recall: Measure
    flagged: Measure  # the share of the unlabeled rows (with true classes: of all rows) that it calls positive
    auc: Measure

    def f_score(self, negative: bool) -> Measure:
        return self.f_negative if negative else self.f_positive


@dataclass(frozen=True, eq=False)
class Curves:
    """ROC is `recall` over `false_alarms`, from (0, 0); precision-recall is `precision[1:]` over `recall[1:]`."""

    recall: Floats
    false_alarms: Floats
    precision: Floats
    recovered: Floats  # the share of the held-out positives that rank within each of `Comparison.top_k`


@dataclass(frozen=True, eq=False)
class Rates:
    """Along the last axis: recall, the share flagged, the plain AUC, and the share of positives if it is known."""

    by_fold: Floats  # by share labelled, then by fold
    pooled: Floats  # by share labelled
    recovered: Floats  # as in `Curves`
    auc: float  # of held-out positives against the other rows, at `Comparison.curve_share`
    random_auc: float | None  # the same on random folds, where rows were held out by place or time


@dataclass(frozen=True, eq=False)
class MethodResult:
    name: str
    title: str
    figures: Figures  # with true classes, the mean over all shares; without, with all known positives in use
    by_share: tuple[Figures, ...]  # for each of `Comparison.shares`; empty for the ceiling
    curves: Curves  # at `Comparison.curve_share`
    rates: Rates | None = None  # None in a project of the first format


@dataclass(frozen=True)
class Failure:
    name: str
    title: str
    message: str


@dataclass(frozen=True, eq=False)
class Leaderboard:
    """The methods against each other by the F-score of one class, in the order of `Comparison.methods`."""

    standings: Standings
    trials: int  # the folds, times the shares that `MethodResult.figures` covers
    best: str | None  # a method's name; None until one has finished
    too_close: tuple[str, ...]  # the methods that cannot be told apart from the best
    all_one_class: float  # the F-score of calling every row this class
    headline: str
    remarks: str = ""

    @property
    def verdict(self) -> str:
        return f"{self.headline} {self.remarks}".strip()


@dataclass(frozen=True, eq=False)
class Comparison:
    settings: CompareSettings
    with_truth: bool  # measured against true classes by the GPU paper's protocol; otherwise estimated
    fold_count: int
    shares: tuple[float, ...]  # labelled, of all positives; without true classes, used, of the known positives
    curve_share: float
    positive_share: float  # the precision of chance: the true share, or the hidden share behind every estimate
    top_k: Ints
    chance: Floats  # what a random order recovers within each of `top_k`
    methods: tuple[MethodResult, ...]  # those that have finished, in the order asked for
    failures: tuple[Failure, ...]
    pending: tuple[str, ...]  # names still to run; empty in the final result
    ceiling: MethodResult | None  # an ordinary classifier given the true classes
    positive: Leaderboard
    negative: Leaderboard
    protocol: tuple[str, ...]  # how it was measured and what was sampled, in plain sentences
    assumption: str = ""  # where the hidden share comes from
    scheme: str = "random"  # the splitter's name

    @property
    def notes(self) -> tuple[str, ...]:
        return (self.assumption, *self.protocol) if self.assumption else self.protocol

    def leaderboard(self, negative: bool) -> Leaderboard:
        return self.negative if negative else self.positive

    @property
    def share_label(self) -> str:
        return "Share of positives labelled" if self.with_truth else "Share of known positives used"
