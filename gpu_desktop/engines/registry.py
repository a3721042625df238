"""Every engine by name, in the order in which they are offered."""

from collections.abc import Mapping
from typing import Any

from gpu_desktop.base.errors import InputError, listed, quoted
from gpu_desktop.engines.auto.engine import Auto
from gpu_desktop.engines.base import Engine
from gpu_desktop.engines.baselines.biased_svm import BiasedSVM
from gpu_desktop.engines.baselines.elkan_noto import ElkanNoto, WeightedElkanNoto
from gpu_desktop.engines.baselines.naive import Naive
from gpu_desktop.engines.baselines.pnb import APNB, PNB
from gpu_desktop.engines.baselines.ptan import APTAN, PTAN
from gpu_desktop.engines.baselines.pu_bagging import PUBagging
from gpu_desktop.engines.baselines.pulce import Pulce
from gpu_desktop.engines.gpu.engine import GpuNetwork, GpuTrees
from gpu_desktop.engines.settings import Setting

DEFAULT_ENGINE = "auto"

ENGINES: dict[str, type[Engine]] = {
    "auto": Auto,
    "gpu-bn": GpuNetwork,
    "gpu-mt": GpuTrees,
    "elkan-noto": ElkanNoto,
    "elkan-noto-weighted": WeightedElkanNoto,
    "biased-svm": BiasedSVM,
    "pnb": PNB,
    "apnb": APNB,
    "ptan": PTAN,
    "aptan": APTAN,
    "pulce": Pulce,
    "pu-bagging": PUBagging,
    "naive": Naive,
}


def engine_class(name: str) -> type[Engine]:
    if name not in ENGINES:
        raise InputError(f"There is no method {quoted(str(name))}. Choose one of {', '.join(ENGINES)}.")
    return ENGINES[name]


def find_setting(engine: str, name: str) -> Setting:
    settings = {setting.name: setting for setting in engine_class(engine).settings}
    if name not in settings:
        offered = f"Its settings are {listed(settings, 20)}." if settings else "It has none."
        raise InputError(f"The method {engine} has no setting {quoted(name)}. {offered}")
    return settings[name]


def build_engine(name: str, settings: Mapping[str, Any]) -> Engine:
    for key, value in settings.items():
        if key != "random_state":
            find_setting(name, key).check(value)
    return engine_class(name)(**settings)
