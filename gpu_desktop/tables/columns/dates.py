"""Dates as people write them, as days since 1970, read by each order of day, month and year."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

import numpy as np

from gpu_desktop.base.arrays import Floats
from gpu_desktop.tables.cells import folded

_EPOCH = date(1970, 1, 1).toordinal()
_NO_DATE = (math.nan, math.nan, math.nan)
_MONTH_NAMES = (
    "january januar janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, len(name))
    if name[:length] != "jui"
}
_TIME = re.compile(
    r"(?:t|,? +(?:at )?|(?<=\d{4}):)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)? ?(?:z|utc|gmt)?"
    r"(?:([-+])(\d\d?):?(\d\d)?)?(?: ?(?:[a-z]{2,5}|\[?[a-z]+/[a-z_/]+\]?|\([a-z ]+\)))?(?=(?: \d{4})?$)"
)
# A period counts by its first day, and so does a date with a remark: "2024-05-11/20", "1/12/2023 as of 1/11/2023".
_PERIOD = re.compile(
    r"(\d{4}-\d\d[^/]*|\d{4}(?=/\d{4}))/\d[-\d:.tz+]*|(.{6,}?)(?:(?: (?:as of|to|until|bis|-) | ?– ?).{4,}\d| \(.+\))"
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_YEAR_FIRST = re.compile(r"([12]\d{3})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?|(\d\d)(\d\d)|[-/](\d\d))?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?([12]\d{3}|\d\d)")
_MONTH_YEAR = re.compile(r"(\d\d)/([12]\d{3})")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_MONTH = r"(?P<month>[^\W\d_]{3,10})"
_GAP = r"(?: de | of |[-/., ]{0,2})"
_WORDED = (
    re.compile(rf"{_DAY}{_GAP}{_MONTH}{_GAP}(?P<year>\d{{4}}|\d\d)"),
    re.compile(rf"{_MONTH}{_GAP}(?:{_DAY}[-/., ]+)?(?P<year>\d{{4}})"),
    re.compile(rf"{_MONTH}{_GAP}{_DAY}[-/., ]+(?P<year>\d\d)"),
    re.compile(rf"(?P<year>\d{{4}}){_GAP}{_MONTH}(?:{_GAP}{_DAY})?"),
)
_ISO_LINES = re.compile(r"(?:[12]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?Z?)?\n)*+", re.A)


def read_date(text: str) -> tuple[float, float, float]:
    """Return one cell's value if the day, the month or a two-digit year comes first; NaN where that cannot be."""
    text = folded(text)
    if len(text) > 80:
        return _NO_DATE
    if len(text) > 8 and (period := _PERIOD.fullmatch(text)):
        text = period[1] or period[2]
    time_of_day = 0.0
    if ":" in text and (time := _TIME.search(text)):
        text, time_of_day = text[: time.start()] + text[time.end() :], _time_of_day(time)
    if match := _YEAR_LAST.fullmatch(text):
        first, mark, second, last = match.groups()
        if mark == "." and len(text) < 8:
            return _NO_DATE  # a version or a section, such as 1.2.10
        by_year = _days(first, second, last) if len(first) == len(last) == 2 else math.nan
        return _days(last, second, first) + time_of_day, _days(last, first, second) + time_of_day, by_year + time_of_day
    days = _plain_days(_WEEKDAY.sub("", text)) + time_of_day
    return days, days, days


def read_iso_dates(texts: Sequence[str]) -> Floats | None:
    """Return what `read_date` would, far faster, if all cells are like "2024-01-31" or "2024-01-31 12:00"."""
    joined = "\n".join(texts) + "\n"
    if joined.count("\n") == len(texts) and _ISO_LINES.fullmatch(joined):
        with suppress(ValueError):
            moments = np.array(joined.replace("Z", "").splitlines(), dtype="datetime64[us]").astype(np.int64)
            days, microseconds = np.divmod(moments, 86_400_000_000)
            return days + microseconds / 1e6 / 86_400
    return None


def date_text(days: float) -> str:
    return str(np.datetime64(math.floor(days), "D"))


def _plain_days(text: str) -> float:
    if match := _YEAR_FIRST.fullmatch(text):
        return _days(*[*filter(None, match.groups()), "1", "1"][:3])
    if match := _MONTH_YEAR.fullmatch(text):
        return _days(match[2], match[1], "1")
    for pattern in _WORDED:
        if (match := pattern.fullmatch(text)) and match["month"] in _MONTHS:
            return _days(match["year"], str(_MONTHS[match["month"]]), match["day"] or "1")
    return math.nan


def _days(year: str, month: str, day: str) -> float:
    century = 0 if len(year) > 2 else 2000 if int(year) < 50 else 1900
    try:
        return date(century + int(year), int(month), int(day)).toordinal() - _EPOCH
    except ValueError:
        return math.nan


def _time_of_day(time: re.Match[str]) -> float:
    """Return the time as a share of a day, in UTC where the cell gives its offset. A zone's name is ambiguous."""
    hour, minute, second, half, sign, zone_hours, zone_minutes = time.groups("")
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    if hours > 24 or int(minute) > 59:
        return math.nan
    zone = int(sign + zone_hours or 0) * 60 + int(sign + zone_minutes if zone_minutes else 0)
    return ((hours * 60 + int(minute) - zone) * 60 + float(second.replace(",", ".") or 0)) / 86_400
