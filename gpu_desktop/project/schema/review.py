"""The stored form of a review, and of how its list is looked at."""

from gpu_desktop.analysis.browse.view import Filter, View
from gpu_desktop.review.log import Action, Decision, MissingRecord, Review, SecondOpinion, SpotChecks

FIELDS: dict[type, str] = {
    Review: "log",
    Action: "id time decisions spot_checks undoes source second_opinions",
    Decision: "record mark note time reviewer route score chance",
    MissingRecord: "key cells counters guess",
    SecondOpinion: "decision first_mark",
    SpotChecks: "records chances population",
    View: "show search search_in filters sort_by descending columns hidden",
    Filter: "column values words low high negated",
}
