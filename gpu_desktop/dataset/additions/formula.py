"""The language of derived columns. A formula is parsed into a tree of these few nodes, and is never run as code."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import pyparsing as pp

from gpu_desktop.base.errors import InputError, listed, quoted

LONGEST, DEEPEST = 500, 12  # characters, and brackets within brackets

# Each function's name, and its result in plain words.
OF_NUMBERS = {
    "ln": "logarithm of {}",
    "log": "logarithm of {}",
    "log10": "logarithm (base 10) of {}",
    "log2": "logarithm (base 2) of {}",
    "sqrt": "square root of {}",
    "abs": "size of {}",
    "round": "{}, rounded",
}
OF_DATES = {"year": "year of {}", "month": "month of {}", "day": "day of the month of {}"}
OF_DATES |= {"weekday": "weekday of {}", "hour": "hour of {}"}
OF_GROUPS = {
    "median": "median {} of its {}",
    "mean": "mean {} of its {}",
    "sum": "total {} of its {}",
    "min": "lowest {} of its {}",
    "max": "highest {} of its {}",
}
COUNT = "count"
FUNCTIONS = (*OF_NUMBERS, *OF_DATES, *OF_GROUPS, COUNT)
_OPERATORS = {"+": "{} plus {}", "-": "{} minus {}", "*": "{} times {}", "/": "{} per {}", "^": "{} to the power {}"}
_ENCLOSED = r'\[(?:[^\]]|\]\])*\]|"[^"]*"|`[^`]*`'
_PLAIN_NAME = r"[^\W\d][\w.]*"


@dataclass(frozen=True)
class Column:
    name: str


@dataclass(frozen=True)
class Call:
    """An operator or a function."""

    name: str
    arguments: tuple[Node, ...]


Node = float | Column | Call


@lru_cache(maxsize=512)
def parse(formula: str) -> Node:
    bare = re.sub(r"\[(?:[^\]]|\]\])*\]", "", formula)
    depth = max((bare[:end].count("(") - bare[:end].count(")") for end in range(min(len(bare), LONGEST))), default=0)
    if len(formula) > LONGEST or depth > DEEPEST or sum(map(bare.count, "+-*/^")) > 50:
        raise InputError(f"The formula {quoted(formula)} is too long. Split it into several derived columns.")
    try:
        return _grammar().parse_string(formula, parse_all=True)[0]
    except pp.ParseBaseException as error:
        rest = formula[error.loc :].strip()
        where = f"cannot be read from {quoted(rest, 20)} on" if rest else "is not complete"
        raise InputError(
            f"The formula {quoted(formula)} {where}. Write it like value / quantity, with a name that has spaces or "
            "signs in square brackets: [unit price]."
        ) from error


def written(name: str) -> str:
    """Return a column's name as a formula has it."""
    return name if re.fullmatch(_PLAIN_NAME, name) else f"[{name.replace(']', ']]')}]"


def with_brackets(formula: str, names: Collection[str]) -> str:
    """Put brackets round the names that need them, where the user has typed one just as the table has it."""
    odd = sorted((name for name in names if written(name) != name and re.search(r"[^\W\d]", name)), key=len)
    try:
        if not odd or set(columns_in(parse(formula))) <= set(names):
            return formula
    except InputError:
        pass  # brackets may be just what it lacks; if not, the caller's own parsing says what is wrong
    pattern = rf"{_ENCLOSED}|(?<![\w.])({'|'.join(map(re.escape, reversed(odd)))})(?![\w.])"
    return re.sub(pattern, lambda found: written(found[1]) if found[1] else found[0], formula)


def columns_in(node: Node) -> Iterator[str]:
    if isinstance(node, Column):
        yield node.name
    elif isinstance(node, Call):
        for argument in node.arguments:
            yield from columns_in(argument)


def in_words(node: Node) -> str:
    """Name a formula's result, as in "value per quantity"."""
    match node:
        case Column(name):
            return " ".join(name.split())
        case Call("/", (value, Call("median" | "mean" as figure, (same, group)))) if value == same:
            return f"{in_words(value)} vs {in_words(group)} {figure}"
        case Call("abs", (Call("ln", (Call("/", (value, Call("median", (same, group)))),)),)) if value == same:
            return f"unusual {in_words(value)} for {in_words(group)}"
        case Call("count", (group,)):
            return f"rows with the same {in_words(group)}"
        case Call("-", (0.0, value)):
            return f"minus {in_words(value)}"
        case Call(name, arguments):
            parts = [f"({in_words(part)})" if _is_sum(part) else in_words(part) for part in arguments]
            return (_OPERATORS | OF_NUMBERS | OF_DATES | OF_GROUPS)[name].format(*parts)
    return f"{node:g}"


def _is_sum(node: Node) -> bool:
    return isinstance(node, Call) and node.name in ("+", "-")


def _call(tokens: pp.ParseResults) -> Call:
    name, arguments = tokens[0].lower(), tuple(tokens[1:])
    if name not in FUNCTIONS:
        raise InputError(f"A formula has no function {quoted(tokens[0])}. There are {listed(FUNCTIONS, 20)}.")
    takes_column = name in (*OF_DATES, *OF_GROUPS, COUNT)
    if len(arguments) != 1 + (name in OF_GROUPS) or (takes_column and not isinstance(arguments[-1], Column)):
        usage = (
            "value, group" if name in OF_GROUPS else "group" if name == COUNT else "date" if takes_column else "value"
        )
        raise InputError(f"In a formula, write {name}({usage}){', with a column for the last' * takes_column}.")
    return Call(name, arguments)


def _from_left(tokens: pp.ParseResults) -> list[Node]:
    node = tokens[0]
    for operator, other in zip(tokens[1::2], tokens[2::2], strict=True):
        node = Call("^" if operator == "**" else operator, (node, other))
    return [node]


@cache
def _grammar() -> pp.ParserElement:
    expression, signed = pp.Forward(), pp.Forward()
    opening, closing = pp.Suppress("("), pp.Suppress(")")
    number = pp.Regex(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?").set_parse_action(lambda tokens: [float(tokens[0])])
    name = pp.Regex(_PLAIN_NAME) | pp.QuotedString("`") | pp.QuotedString('"', esc_quote='""')
    bracketed = pp.Regex(r"\[(?:[^\]]|\]\])+\]").set_parse_action(lambda tokens: tokens[0][1:-1].replace("]]", "]"))
    column = (name | bracketed).add_parse_action(lambda tokens: Column(tokens[0]))
    call = (pp.Regex(_PLAIN_NAME) + opening - pp.DelimitedList(expression) - closing).set_parse_action(_call)
    atom = number | call | column | opening - expression - closing
    power = (atom + pp.Opt(pp.one_of("^ **") - signed)).set_parse_action(_from_left)
    signed <<= (pp.Suppress("-") - signed).set_parse_action(lambda tokens: Call("-", (0.0, tokens[0]))) | power
    product = (signed + pp.ZeroOrMore(pp.one_of("* /") - signed)).set_parse_action(_from_left)
    expression <<= (product + pp.ZeroOrMore(pp.one_of("+ -") - product)).set_parse_action(_from_left)
    return expression.parse_with_tabs()
