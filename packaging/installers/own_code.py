"""The app's own modules and files, which join the bundle after PyInstaller has analysed the libraries.

That analysis takes minutes. Kept apart from our code, it is reused until the app imports another library module.
"""

import ast
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

from installers.contents import Entry

PACKAGE = "gpu_desktop"


def modules() -> list[Entry]:
    return [
        (".".join(name.with_suffix("").parts).removesuffix(".__init__"), str(file), "PYMODULE")
        for name, file in _installed_files()
        if file.suffix == ".py"
    ]


def data_files() -> list[Entry]:
    return [(str(name), str(file), "DATA") for name, file in _installed_files() if file.suffix not in (".py", ".pyc")]


def imported_libraries() -> list[str]:
    """Name each module of a library, Python's own included, that the app imports anywhere."""
    names = set()
    for _, file, _ in modules():
        for node in ast.walk(ast.parse(Path(file).read_bytes(), file)):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names |= {str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)}
    return sorted(name for name in names if name.partition(".")[0] != PACKAGE and _find(name))


def _installed_files() -> list[tuple[Path, Path]]:
    package = find_spec(PACKAGE)
    assert package is not None and package.origin is not None
    folder = Path(package.origin).parent
    return [(file.relative_to(folder.parent), file) for file in sorted(folder.rglob("*")) if file.is_file()]


def _find(name: str) -> ModuleSpec | None:
    """Find a module without importing its parents. There is none for a class, or for another system's module."""
    parent, _, child = name.rpartition(".")
    if not parent:
        return find_spec(name)
    package = _find(parent)
    if package is None or not package.submodule_search_locations:
        return None
    return PathFinder.find_spec(child, list(package.submodule_search_locations))
