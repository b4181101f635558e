"""Wheels for the browser, packed from what is installed, so that a site builds with no network."""

import base64
import hashlib
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_UNUSED_FOLDERS = {"__pycache__", "tests", "nbextension", "labextension"}
_COMPILED = {".so", ".pyd"}
"""psygnal has compiled modules, with the Python that they were made from beside them."""
_WHEEL = "Wheel-Version: 1.0\nGenerator: cutline\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def _record(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def pack(package: str, folder: Path) -> Path:
    """Write the wheel of an installed package that is pure Python."""
    installed, root = distribution(package), Path(str(files(package)))
    contents = {
        f"{package}/{inner.as_posix()}": path.read_bytes()
        for path in sorted(root.rglob("*"))
        if path.is_file()
        and path.suffix not in _COMPILED
        and _UNUSED_FOLDERS.isdisjoint((inner := path.relative_to(root)).parts)
    }
    stem = f"{package}-{installed.version}"
    for file in installed.files or ():
        about, *inner_parts = file.parts
        if about.endswith(".dist-info") and inner_parts[0].upper().startswith(("METAD", "LICEN")):
            contents["/".join([f"{stem}.dist-info", *inner_parts])] = file.read_binary()
    contents[f"{stem}.dist-info/WHEEL"] = _WHEEL.encode()
    record = f"{stem}.dist-info/RECORD"
    lines = [*(_record(name, data) for name, data in contents.items()), f"{record},,\n"]
    contents[record] = "".join(lines).encode()

    wheel = folder / f"{stem}-py3-none-any.whl"
    with ZipFile(wheel, "w") as archive:
        for name, data in contents.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)
    return wheel
