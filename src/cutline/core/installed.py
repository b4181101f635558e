"""pip installs all that cutline needs, but a browser's Python may start with numpy alone."""

from importlib.util import find_spec

_MODULES = {"scikit-learn": "sklearn"}


def require(purpose: str, *packages: str) -> None:
    """Say what to install, unless it is there. Nothing is imported."""
    if missing := [name for name in packages if find_spec(_MODULES.get(name, name)) is None]:
        raise ModuleNotFoundError(
            f"{purpose} needs {' and '.join(missing)}. "
            f"Run this in a cell: %pip install {' '.join(missing)}"
        )
