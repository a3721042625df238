"""When two texts count as the same, and which texts mean "no value"."""

import re
from collections.abc import Iterable
from unicodedata import normalize

# Besides blanks: the invisible signs that web pages, fixed-width exports and DOS leave around a value.
PADDING = " \t\r\n\v\f\0\x1a\u00a0\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"

# Missing among numbers and dates. Among categories they are only offered: "NA" is also Namibia and sodium.
MISSING_WORDS = frozenset(
    {"?", "??", "-", "--", "---", "–", "—", ".", "..", "...", "*", "\\n", "<na>", "(blank)", "(null)"}
    | {"na", "n/a", "n.a.", "n.a", "nan", "nat", "none", "null", "nil", "missing", "unknown", "nd", "n.d.", "n/d"}
    | {"inf", "-inf", "+inf", "infinity", "-infinity"}
    | {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
# Numbers that often stand for "no value". They may be real, so they are only ever offered.
MISSING_NUMBERS = re.compile(
    r"(-9{2,}|9{3,}|255|-?3276[78]|65535|-?214748364[78]|4294967295)([.,](0+|9+|25))?|-?1([.,]0+)?[eE]\+?[23]\d"
)
# The ends of the floating-point ranges, and NetCDF's fill value, which rasters use for "no value". They are never real.
NO_DATA = re.compile(
    r"-?(3[.,]4(0\d*)?e\+?0?38|1[.,](79\d*|8)e\+?308|9[.,]9[67]\d*e\+?0?36|340282\d{33}([.,]0*)?)", re.I
)
_FIGURE = re.compile(r"[-+−(<>=≤≥$€£¥ ]*[.,]?\d[\d.,:/ '+TZeE-]*(\)| ?[%$€£]| [^\W\d]{1,3})? *|\d\d?[ -]\w{3,9}[ -]\d+")
_RULE = re.compile(r"[:+]?[-=]{3,}[-=:+]*")
_WHOLE = re.compile(r"(-?\d+)[.,]00?")


def tidy(text: str) -> str:
    """Drop the padding, and spell accents and blanks in one way."""
    text = text.strip(PADDING)
    return text if text.isascii() else normalize("NFC", text).replace("\u00a0", " ")


def folded(text: str) -> str:
    """Tidy a text, and drop the differences of case and letter width too."""
    return normalize("NFKC", text.strip(PADDING)).casefold()


def comparable(text: str) -> str:
    """Fold a text, and drop the ".0" that programs add to whole numbers."""
    text = folded(text)
    return whole[1] if text.endswith("0") and (whole := _WHOLE.fullmatch(text)) else text


def name_key(name: str) -> str:
    """Reduce a column's name so that "Gene ID", "gene_id" and "geneId" agree."""
    return re.sub(r"[\s_-]+", "", folded(name))


def is_missing_word(text: str) -> bool:
    return text.strip(PADDING).lower() in MISSING_WORDS


def is_figure(text: str) -> bool:
    """Tell whether a cell looks like a number or a date, in whatever format."""
    return bool(_FIGURE.fullmatch(text))


def is_rule(text: str) -> bool:
    """Tell whether a cell is a line drawn with dashes."""
    return bool(_RULE.fullmatch(text))


def distinct_names(names: Iterable[str]) -> list[str]:
    """Give each repeat of a name a suffix, as in "score (2)", that no other column has."""
    names = list(names)
    taken = set(names)
    last_suffix: dict[str, int] = {}
    distinct = []
    for name in names:
        new = name
        while name in last_suffix and new in taken:
            last_suffix[name] += 1
            new = f"{name} ({last_suffix[name]})"
        last_suffix.setdefault(name, 1)
        taken.add(new)
        distinct.append(new)
    return distinct
