"""Machine code on disk: a file for each key, which starts with a checksum and is replaced in one step."""

import contextlib
import hashlib
import os
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from numba import config

MOST_BYTES = 64 << 20
_SUFFIX = ".kernel"
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_PACKAGE = Path(__file__).parent.parent


def read(key: str) -> bytes | None:
    """Return what was written under a key, or None if it is missing or damaged."""
    for folder in filter(_is_trusted, _folders()):
        path = folder / (key + _SUFFIX)
        with contextlib.suppress(OSError):
            stored = path.read_bytes()
            content = stored[_CHECKSUM_BYTES:]
            if stored[:_CHECKSUM_BYTES] == _checksum(key, content):
                with contextlib.suppress(OSError):
                    path.touch()  # so that it is evicted last
                return content
    return None


def write(key: str, content: bytes) -> None:
    """Keep some content, if there is anywhere to keep it."""
    if folder := writable_folder():
        draft = folder / f"{key}.{os.urandom(8).hex()}{_SUFFIX}"
        with contextlib.suppress(OSError):  # a full disk loses the entry, not the code
            try:
                draft.touch(0o644)
                draft.write_bytes(_checksum(key, content) + content)
                draft.replace(folder / (key + _SUFFIX))
            finally:
                draft.unlink(missing_ok=True)
            _evict(folder)


def writable_folder() -> Path | None:
    """Return the folder that new entries go to, having made it, or None if there is none."""
    for folder in _folders():
        with contextlib.suppress(OSError):
            folder.mkdir(0o755, parents=True, exist_ok=True)
            if _is_trusted(folder) and os.access(folder, os.W_OK):
                return folder
    return None


def _folders() -> Iterator[Path]:
    if config.CACHE_DIR:
        yield Path(config.CACHE_DIR, "gridpath")
        return
    if not getattr(sys, "frozen", False) and _PACKAGE.is_dir():  # a frozen game may be unpacked anew for each run
        yield _PACKAGE / "__pycache__" / "kernels"
    if sys.platform == "win32":
        user = os.environ.get("LOCALAPPDATA", "")
    elif sys.platform == "darwin":
        user = os.path.expanduser("~/Library/Caches")
    else:
        user = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    if os.path.isabs(user):
        yield Path(user, "gridpath")


def _is_trusted(folder: Path) -> bool:
    """The cache holds code, so strangers must not be able to write to it."""
    if sys.platform == "win32":
        return True
    try:
        status = folder.stat()
        owners = {0, os.geteuid(), _PACKAGE.stat().st_uid if _PACKAGE.is_dir() else 0}
    except OSError:
        return False
    return status.st_uid in owners and not status.st_mode & stat.S_IWOTH


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()


def _evict(folder: Path) -> None:
    """Keep the entries that were used last, up to `MOST_BYTES`."""
    entries = [(path.stat(), path) for path in folder.glob(f"*{_SUFFIX}")]
    total = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
        total += status.st_size
        if total > MOST_BYTES:
            path.unlink(missing_ok=True)
