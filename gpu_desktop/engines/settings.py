"""An engine's settings as data, from which its form, its flags and their checks follow."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from gpu_desktop.base.errors import InputError, quoted

SettingValue = str | int | float


@dataclass(frozen=True)
class Choice:
    """One of a few named options; `options` maps each name to its words on screen."""

    name: str
    label: str
    help: str
    options: Mapping[str, str]
    takes_classifier: bool = False  # from Python, a scikit-learn classifier is allowed as well

    def parse(self, text: str) -> str:
        self.check(text)
        return text

    def check(self, value: Any) -> None:
        if isinstance(value, str) and value in self.options:
            return
        if not (self.takes_classifier and _is_classifier(value)):
            raise InputError(f"{self.name} must be one of {', '.join(self.options)}, not {quoted(str(value))}.")


@dataclass(frozen=True)
class Number:
    """A number from `low` to `high`, both included; a whole one if they are whole."""

    name: str
    label: str
    help: str
    low: float
    high: float

    @property
    def whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)

    def parse(self, text: str) -> float:
        try:
            value = int(text) if self.whole else float(text)
        except ValueError:
            raise self._refusal(text) from None
        self.check(value)
        return value

    def check(self, value: Any) -> None:
        is_number = isinstance(value, Integral if self.whole else Real) and not isinstance(value, bool)
        if not (is_number and self.low <= float(value) <= self.high):
            raise self._refusal(value)

    def _refusal(self, value: Any) -> InputError:
        wanted = "a whole number" if self.whole else "a number"
        return InputError(f"{self.name} must be {wanted} from {self.low} to {self.high}, not {quoted(str(value))}.")


Setting = Choice | Number


def _is_classifier(value: Any) -> bool:
    from sklearn.base import is_classifier  # opening a project needs the settings, but not scikit-learn

    return not isinstance(value, type) and hasattr(value, "__sklearn_tags__") and is_classifier(value)
