"""Positive-unlabeled learning for the desktop. `make_engine` is the whole public API; all modules are internal."""

from typing import Any

__all__ = ["make_engine"]


def make_engine(name: str, **settings: Any) -> Any:
    """Return the PU method called `name` as an unfitted scikit-learn estimator.

    >>> engine = make_engine("gpu-bn", random_state=0)

    `engine.fit(X, s)` takes a raw DataFrame or array, and 1 for a known positive, 0 for an unlabeled row.
    `decision_function(X)` is higher for likelier positives; `predict(X)` gives 1 or 0.
    """
    # Deferred, so that the window can show before scikit-learn has loaded.
    from gpu_desktop.engines.registry import build_engine

    return build_engine(name, settings)
