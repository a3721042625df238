"""Numbers as people write them, read by both decimal marks and never by the computer's locale."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from gpu_desktop.base.arrays import Floats
from gpu_desktop.tables.cells import PADDING

_CURRENCY_CODES = (
    "USD|EUR|GBP|CHF|JPY|CNY|RMB|CAD|AUD|NZD|INR|PKR|LKR|BDT|IDR|MYR|SGD|HKD|THB|PHP|KRW|SEK|NOK|DKK|PLN|CZK|HUF|RON"
    "|RUB|UAH|TRY|ILS|AED|SAR|EGP|ZAR|NGN|KES|GHS|BRL|MXN|ARS|CLP|COP|PEN"
)
# Letters must stand apart from the digits, or before a plain amount: "RM12" is a code, and "RM1,200" is money.
_CURRENCY = (
    rf"(?:US|AU|CA|HK|NZ|MX|NT|[ACRS])?[$£¥฿₠-₿円元]"
    rf"|(?:{_CURRENCY_CODES}|R[spM]?|S?Fr|[kK]r|K[Ss]h|Tk|zł|Kč|Ft|lei|руб)(?:\.|(?= |$|\d+[.,]\d\d))"
)
_MULTIPLES = {"k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "bn": 1e9, "B": 1e9}
# Without a space before it, only a well-known unit counts: "12A" and "2nd" are no numbers.
_UNIT = rf" ?(?:[%‰]|°[CF]?|{_CURRENCY}|pp[mb]|[kmμn]g|[kcmμn]m|ml|kDa|[km]?bp)| [^\W\d_][\w/.%]{{0,9}}"
_NUMBER = re.compile(
    rf"(?P<bound>[<>]=?|[≤≥])? ?(?P<open>\()?(?P<sign>[-+])? ?(?:(?P<before>{_CURRENCY}) *(?P<inner>[-+(])?)?"
    rf"(?P<digits>[.,]?[0-9](?:[0-9.,]|[ '’](?=[0-9]{{3}}))*+)(?P<exponent>[eE][-+]?[0-9]+)?"
    rf"(?(before) ?(?P<multiple>{'|'.join(_MULTIPLES)})?)"
    rf"(?:/[-=]|(?<=[.,])--?|(?P<end>[-+]))?(?: ?(?P<side>(?i:DR|CR))|(?P<after>{_UNIT}))?(?P<close>\))?"
)
_NO_AMOUNT = re.compile(rf"({_CURRENCY}) *-|- *({_CURRENCY})")  # how Excel's accounting format shows 0
_UNCERTAINTY = re.compile(r" ?± ?[0-9.,]+")
_CLOCK = re.compile(r"(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?: ?([AP])M)?", re.I)
_SIXTIETHS = r"(\d\d?(?:[.,]\d+)?)"
_DEGREES = re.compile(
    rf"([-NSEW]?) ?(\d{{1,3}}(?:[.,]\d+)?) ?[°º](?: ?{_SIXTIETHS}['′’](?: ?{_SIXTIETHS}(?:[\"″”]|''))?)? ?([NSEW]?)"
)
_DIGITS = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}([{groups} '’])[0-9]{{3}}(?:\1[0-9]{{3}})*"
        rf"|[1-9][0-9]?(?:[{groups}][0-9]{{2}})+,[0-9]{{3}})"  # as in India
        rf"(?:[{mark}][0-9]*)?"
    )
    for mark, groups in (".,", ",.")
}
_PLAIN_SIGNS = str.maketrans("", "", "0123456789.,+-eE \n")
_MINUS_SIGNS = str.maketrans("−–", "--")


class Number(NamedTuple):
    """One cell's value by each decimal mark, NaN where that mark cannot be meant."""

    by_point: float = math.nan
    by_comma: float = math.nan
    unit: str = ""
    is_bound: bool = False


def read_number(text: str) -> Number:
    """Read one cell. "<x" counts as half of x, the usual rule for a detection limit; ">x" counts as x."""
    text = text.strip(PADDING)
    if sixtieths := _read_sixtieths(text):
        return sixtieths
    if not text.isascii():
        # Raised digits would pass for plain ones, and turn 10² into 102.
        if re.search(r"\d[²³¹⁰-⁹⁻]", text):
            return Number()
        text = _UNCERTAINTY.sub("", normalize("NFKC", text).translate(_MINUS_SIGNS))
    match = _NUMBER.fullmatch(text)
    if not match:
        nothing = _NO_AMOUNT.fullmatch(text)
        return Number(0.0, 0.0, nothing[1] or nothing[2]) if nothing else Number()
    bracketed = bool(match["open"]) or match["inner"] == "("
    minuses = bracketed + (match["sign"] == "-") + (match["inner"] == "-") + (match["end"] == "-")
    minuses += (match["side"] or "").upper() == "CR"
    if bracketed != bool(match["close"]) or minuses > 1:
        return Number()
    factor = -1.0 if minuses else 0.5 if (match["bound"] or " ")[0] in "<≤" else 1.0
    factor *= _MULTIPLES.get(match["multiple"], 1)
    by_point, by_comma = (factor * _value(match["digits"], match["exponent"] or "", mark) for mark in ".,")
    unit = " ".join(part.strip(" .") for part in (match["before"], match["after"]) if part)
    return Number(by_point, by_comma, unit, bool(match["bound"]) or match["end"] == "+")


def read_plain_numbers(texts: Sequence[str]) -> tuple[Floats, Floats] | None:
    """Return what `read_number` would by point and by comma, far faster, if all cells are as plain as "-1.5e3"."""
    joined = "\n".join(texts)
    mark = "," if "," in joined else "."
    if joined.translate(_PLAIN_SIGNS) or (mark == "," and "." in joined) or joined.count("\n") != len(texts) - 1:
        return None
    with suppress(ValueError):
        cells = joined.replace(",", ".").split("\n") if mark == "," else texts
        values = np.fromiter(map(float, cells), dtype=np.float64, count=len(cells))
        values[np.isinf(values)] = np.nan
        other = _by_thousands_mark(cells, values) if mark in joined else values
        return (values, other) if mark == "." else (other, values)
    return None


def is_plain_number(text: str) -> bool:
    """Tell whether a spreadsheet would take the text for a number, and so for no formula."""
    is_simple = re.fullmatch(r"[-+]?[$€£¥]?[0-9.,'\s]+([eE][-+]?[0-9]+)?\s?[%$€£¥]?", text)
    return bool(is_simple) and not all(map(math.isnan, read_number(text)[:2]))


def _read_sixtieths(text: str) -> Number | None:
    """Read a time of day as hours, or a latitude or longitude as degrees."""
    if ":" in text and (match := _CLOCK.fullmatch(text)):
        whole, minutes, seconds, half = match.groups("")
        value, sign, unit = int(whole) % 12 + 12.0 * (half.upper() == "P") if half else float(whole), 1, "hours"
    elif not text.isascii() and (match := _DEGREES.fullmatch(text)):
        before, whole, minutes, seconds, after = (part.replace(",", ".") for part in match.groups(""))
        value, sign, unit = float(whole), -1 if set(before + after) & set("-SW") else 1, "°"
    else:
        return None
    value = sign * (value + float(minutes or 0) / 60 + float(seconds or 0) / 3600)
    return Number(value, value, unit)


def _value(digits: str, exponent: str, mark: str) -> float:
    if not _DIGITS[mark].fullmatch(digits):
        return math.nan
    whole, _, fraction = digits.partition(mark)
    if (exponent and whole and not whole.isdecimal()) or not (fraction or "0").isdecimal():
        return math.nan
    value = float(f"{re.sub('[^0-9]', '', whole)}.{fraction}0{exponent}")
    return value if math.isfinite(value) else math.nan


def _by_thousands_mark(cells: Sequence[str], values: Floats) -> Floats:
    """Return the values of plain cells if their point sets off thousands instead."""
    texts = np.strings.rstrip(np.strings.lstrip(np.array(cells, dtype="S32"), b" +-"))
    point = np.strings.find(texts, b".")
    grouped = (point >= 1) & (point <= 3) & (np.strings.str_len(texts) == point + 4)
    grouped &= (
        ~np.strings.startswith(texts, b"0") & (np.strings.find(texts, b"e") < 0) & (np.strings.find(texts, b"E") < 0)
    )
    other = np.where(point < 0, values, np.nan)
    other[grouped] = np.round(values[grouped] * 1000)
    return other
