"""Saving a learned network, through pgmpy, for other Bayesian-network programs."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from gpu_desktop.analysis.explain.network import to_pgmpy
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.files import atomic_write
from gpu_desktop.engines.density_view import DensityView

FORMATS = {".bif": "BIF", ".xmlbif": "XMLBIF", ".xdsl": "GeNIe XDSL", ".net": "Hugin NET"}

_NETWORK_NAME = "known_positives"
_LONGEST_NAME = 80
_SIGNS = {"<": " lt ", ">": " gt ", "=": " eq ", "+": " plus ", "%": " percent "}
_KEYWORDS = "class|continuous|data|decision|default|discrete|net|network|potential|probability|property|states|table"
# Besides the formats' keywords, pgmpy's readers trip over "node" at the end of a name, and "table1" or "defaulted".
_MISREAD = re.compile(rf"^({_KEYWORDS}|type|utility|variable)$|node$|(table|default)(?=[\deE])")


def write_network(view: DensityView, component: int, target: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Save one component in the format that the file name's ending asks for, with every digit of its tables."""
    ending = ".xmlbif" if target.suffix.lower() == ".xml" else target.suffix.lower()
    if ending not in FORMATS:
        raise InputError(f"Cannot tell which format {target.name} should have. End the name in {', '.join(FORMATS)}.")
    labels = [variable.name for variable in view.variables]
    names = safe_names(labels)
    states = [safe_names(variable.states) for variable in view.variables]
    model = to_pgmpy(view.components[component].network, names, states)
    model.name = _NETWORK_NAME
    with atomic_write(target, inputs) as draft:
        _writer(ending, model, dict(zip(names, labels, strict=True))).write(str(draft))


def safe_names(texts: Iterable[str]) -> list[str]:
    """Return distinct names of ASCII letters, digits and underscores, which is all that the formats agree on."""
    names, taken = [], set()
    for text in texts:
        name = stem = _identifier(text)
        copy = 1
        while name.lower() in taken:
            copy += 1
            name = f"{stem}_{copy}"
        taken.add(name.lower())
        names.append(name)
    return names


def _identifier(text: str) -> str:
    text = re.sub(r"(?<!\w)-(?=\.?\d)", " minus ", unicodedata.normalize("NFKD", text))
    signs = (_SIGNS.get(sign, sign) for sign in text if not unicodedata.combining(sign))
    text = "".join(f"u{ord(sign):04x}" if not sign.isascii() and sign.isalnum() else sign for sign in signs)
    name = "_".join(re.findall("[A-Za-z0-9]+", text))[:_LONGEST_NAME]
    return _MISREAD.sub(r"\g<0>_", name if name[:1].isalpha() else f"x{name}")


def _writer(ending: str, model: Any, labels: dict[str, str]) -> Any:
    from pgmpy.readwrite import BIFWriter, NETWriter, XDSLWriter, XMLBIFWriter

    class ExactNETWriter(NETWriter):
        def net_cpd(self, var_name: str) -> str:
            """pgmpy keeps eight decimals, which turns a rare state into an impossible one."""
            return _bracketed(np.moveaxis(self.tables[var_name], 0, -1))

    if ending == ".xdsl":
        return _mend_xdsl(XDSLWriter(model, network_id=_NETWORK_NAME), labels)
    return {".bif": BIFWriter, ".xmlbif": XMLBIFWriter, ".net": ExactNETWriter}[ending](model)


def _bracketed(table: np.ndarray) -> str:
    if table.ndim == 1:
        return f"({' '.join(map(repr, table.tolist()))})"
    return "(" + "\n".join(map(_bracketed, table)) + ")"


def _mend_xdsl(writer: Any, labels: dict[str, str]) -> Any:
    """pgmpy rounds the tables and piles the nodes up at random. Give them all digits, their own names, and rows."""
    from networkx import topological_generations

    for name, element in writer.variables.items():
        values = writer.cpds[name].get_values().ravel(order="F")
        element.find("probabilities").text = " ".join(map(repr, values.tolist()))
    shown = {element.get("id"): element for element in writer.root.iter("node")}
    for row, generation in enumerate(topological_generations(writer.model)):
        for place, name in enumerate(generation):
            left, top = 20 + 160 * place, 20 + 160 * row
            shown[name].find("position").text = f"{left} {top} {left + 72} {top + 48}"
            shown[name].find("name").text = "".join(sign if sign.isprintable() else " " for sign in labels[name])
    return writer
