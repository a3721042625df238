"""The bundled example tables, each ready to run."""

from dataclasses import dataclass
from pathlib import Path

from gpu_desktop.base.about import bundled


@dataclass(frozen=True)
class Sample:
    """`positive` marks the known positives in the label column, and all positives in the column of true classes."""

    name: str
    title: str
    question: str
    credit: str
    id_column: str
    label_column: str
    positive: str
    truth_column: str

    @property
    def path(self) -> Path:
        return bundled("sample_data") / f"{self.name}.csv"


SAMPLES = (
    Sample(
        name="yeast",
        title="Yeast proteins",
        question="Some yeast proteins are known to sit in a membrane. Which of the others do too?",
        credit="Kenta Nakai and Paul Horton (1996), UCI Machine Learning Repository",
        id_column="protein",
        label_column="known location",
        positive="membrane",
        truth_column="true location",
    ),
    Sample(
        name="soybean",
        title="Soybean diseases",
        question="Some sick soybean plants were diagnosed with brown spot. Which of the others have it too?",
        credit="R. S. Michalski and R. L. Chilausky, UCI Machine Learning Repository",
        id_column="plant",
        label_column="known disease",
        positive="brown spot",
        truth_column="true disease",
    ),
    Sample(
        name="vote",
        title="US House votes, 1984",
        question="Some members of the House are known to be Republicans. Going by their votes, who else is one?",
        credit="Congressional Quarterly Almanac and Jeff Schlimmer, UCI Machine Learning Repository",
        id_column="member",
        label_column="known party",
        positive="Republican",
        truth_column="true party",
    ),
    Sample(
        name="synthetic_island",
        title="An island (synthetic)",
        question="An orchid was seen in some places on a made-up island. Where else does it grow?",
        credit="Synthetic data, made for this program",
        id_column="cell",
        label_column="known find",
        positive="orchid",
        truth_column="true find",
    ),
)
