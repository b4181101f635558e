"""A Pyodide distribution with numpy and no scipy, for a machine that cannot reach Pyodide's own.

The core is npm's, and the wheels are PyPI's, at the versions that Pyodide lists wherever PyPI has
them. `make test-hosts` runs this once: `python -m tests.hosts.local_pyodide`.
"""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

from packaging.utils import canonicalize_name, parse_wheel_filename

CORE = Path(__file__).parent / "node_modules" / "pyodide"
FOLDER = Path(sys.prefix) / "pyodide"
WANTED = ("micropip", "ipython", "jedi", "numpy", "narwhals", "tqdm", "typing-extensions")


def with_dependencies(names, listed):
    for name in map(canonicalize_name, names):
        yield name
        yield from with_dependencies(listed[name]["depends"], listed)


def main():
    shutil.rmtree(FOLDER, ignore_errors=True)
    shutil.copytree(CORE, FOLDER)
    lock = json.loads((CORE / "pyodide-lock.json").read_text())
    info, listed = lock["info"], lock["packages"]
    names = set(with_dependencies(WANTED, listed))
    pinned = [name if name == "numpy" else f"{name}=={listed[name]['version']}" for name in names]
    target = [f"--python-version={info['python']}", "--only-binary=:all:"]
    target.append(f"--platform=pyemscripten_{info['abi_version']}_wasm32")
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", FOLDER]
    subprocess.run([*download, *target, *pinned], check=True)

    lock["packages"] = {}
    for wheel in FOLDER.glob("*.whl"):
        name, version, *_ = parse_wheel_filename(wheel.name)
        own = {"file_name": wheel.name, "version": str(version)}
        own["sha256"] = hashlib.sha256(wheel.read_bytes()).hexdigest()
        lock["packages"][name] = listed[name] | own
    (FOLDER / "pyodide-lock.json").write_text(json.dumps(lock))


if __name__ == "__main__":
    main()
