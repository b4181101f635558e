"""Throwaway Python environments outside the checkout, made with uv."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
UV = (sys.executable, "-m", "uv")
NODE = {"corepack", "js", "node", "nodejs", "npm", "npx"}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout[-8000:]}\n{done.stderr[-8000:]}"
    return done.stdout


class Environment:
    """A new virtual environment, whose PATH has the system's tools but no Node."""

    def __init__(self, folder):
        self.folder = folder
        self.interpreter = folder / "env" / "bin" / "python"
        run(*UV, "venv", "--python", sys.executable, folder / "env", cwd=folder)
        tools = folder / "tools"
        tools.mkdir()
        programs = [*Path("/bin").iterdir(), *Path("/usr/bin").iterdir(), Path(shutil.which("git"))]
        for name, program in {program.name: program for program in programs}.items():
            if name not in NODE:
                (tools / name).symlink_to(program)
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        self.variables = inherited | {"PATH": f"{self.interpreter.parent}{os.pathsep}{tools}"}

    def pip(self, *arguments):
        # Without --python, `python -m uv` changes the environment that runs the tests.
        command = (*UV, "pip", *arguments, "--python", self.interpreter)
        return run(*command, cwd=self.folder, env=self.variables)

    def python(self, *arguments, cwd=None):
        return run(self.interpreter, *arguments, cwd=cwd or self.folder, env=self.variables)
