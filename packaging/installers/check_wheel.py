"""The last commit, installed with pip as a Python user would, and run away from the checkout."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from installers.product import COMMAND, ROOT
from installers.tools import program_in
from installers.trials import require_self_test_passed
from installers.workspace import PLAIN_ENVIRONMENT, Workspace, emptied, run


def check_wheel(workspace: Workspace) -> None:
    with TemporaryDirectory() as folder:
        environment = Path(folder, "python")
        run(sys.executable, "-m", "venv", environment)
        options = {"cwd": folder, "env": PLAIN_ENVIRONMENT}
        run(program_in(environment, "pip"), "install", "--quiet", "--no-compile", f"git+{ROOT.as_uri()}", **options)
        run(program_in(environment, COMMAND), "--self-test", emptied(workspace.results), **options)
    require_self_test_passed(workspace.results)
