"""Replace a file whole, and only while it still holds what was read from it."""

import errno
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

File: TypeAlias = str | os.PathLike[str]

_RETRY_AFTER_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)
"""On Windows, a virus scanner or a sync client holds a file that has just changed."""


class GuardedFile:
    """Every error names it as the user did. A later change of folder does not move it."""

    def __init__(self, path: File):
        self.name, self.path = os.fspath(path), Path(path).expanduser().absolute()

    @contextmanager
    def _naming(self, failed: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = str(error.strerror or error).rstrip(".")
            named = type(error)(f"{self.name} could not be {failed}: {cause}.")
            named.errno = error.errno
            raise named from error

    def read(self) -> bytes:
        with self._naming("read"):
            return self.path.read_bytes()

    def content(self) -> bytes:
        """Empty if there is no such file."""
        try:
            return self.read()
        except FileNotFoundError:
            return b""

    @property
    def is_read_only(self) -> bool:
        # A rename asks only the folder's permission, and root has every permission.
        path = self.path
        return path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))

    def replace(self, old: bytes, new: bytes) -> None:
        """All or nothing: a reader sees the old content or the new."""
        with self._naming("written"):
            target = self.path.resolve()
            if not target.parent.is_dir():
                raise FileNotFoundError(errno.ENOENT, "there is no such folder. Create it first")
            if self.is_read_only:
                raise PermissionError(errno.EACCES, "it is read-only, and was left as it is")
            draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
            try:
                with draft.open("xb") as file:
                    file.write(new)
                    file.flush()
                    os.fsync(file.fileno())
                if target.exists():
                    shutil.copymode(target, draft)
                self._swap(draft, target, old)
            finally:
                draft.unlink(missing_ok=True)

    def _swap(self, draft: Path, target: Path, old: bytes) -> None:
        for wait in (*_RETRY_AFTER_SECONDS, None):
            try:
                if self.content() != old:
                    raise ValueError(
                        f"{self.name} changed while it was being written. It was left as it is."
                    )
                os.replace(draft, target)
                return
            except OSError:
                if wait is None:
                    raise
                time.sleep(wait)
