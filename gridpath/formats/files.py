"""Opening files, with errors that name them, and replacing them in one step."""

import contextlib
import math
import os
import secrets
import shutil
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from gridpath.model.errors import (
    FileAccessError,
    FileFormatError,
    GridpathError,
    InvalidTypeError,
    InvalidValueError,
    LimitError,
    MissingExtraError,
    brief,
)
from gridpath.model.limits import MAX_CELLS

PathLike = str | os.PathLike[str]

MAX_TEXT_BYTES = 2**30
_LONGEST_PATH = 32_767  # on Windows; other systems allow less


def as_path(path: PathLike) -> Path:
    """Return `path` as a `Path`, or raise if it cannot name a file."""
    try:
        checked = Path(path)
    except TypeError:
        raise InvalidTypeError(f"a file's path must be a string or a Path, not a {type(path).__name__}") from None
    if len(str(checked)) > _LONGEST_PATH:
        raise InvalidValueError(f"{brief(str(checked))} is too long to be a path; for a map's text, use from_text")
    if "\0" in str(checked):
        raise InvalidValueError(f"the path {str(checked)!r} holds a null character")
    return checked


@contextlib.contextmanager
def within(place: object) -> Iterator[None]:
    """Put `place` in front of any error raised inside. A value that the model refuses is the file's fault."""
    try:
        yield
    except MissingExtraError:
        raise
    except GridpathError as error:
        kind = type(error) if isinstance(error, LimitError | FileAccessError) else FileFormatError
        raise kind(f"{place}: {error}") from None


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    """Check that `path` is an ordinary file, and name it in any error raised inside."""
    with within(path):
        try:
            # A pipe or a device could keep a reader waiting for ever.
            if not stat.S_ISREG(path.stat().st_mode):
                raise FileAccessError("this is a folder or a device, not a file")
            yield
        except GridpathError:
            raise
        except (OSError, UnicodeEncodeError) as error:
            raise FileAccessError(f"cannot read the file: {_reason(error)}") from None
        except RecursionError:
            raise LimitError("the file is nested too deeply") from None


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a new file that takes the place of `path` once it is complete and on disk, and otherwise vanishes."""
    target = Path(os.path.realpath(path))  # a symbolic link stays one
    draft = target.parent / f".gridpath-{secrets.token_hex(8)}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise OSError("it is a folder or a device")
        if target.exists() and not os.access(target, os.W_OK):  # a swap would ignore the file's own permissions
            raise OSError("it is read-only")
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except (OSError, UnicodeEncodeError) as error:
        raise FileAccessError(f"{path}: cannot write the file: {_reason(error)}") from error
    finally:
        with contextlib.suppress(OSError, UnicodeEncodeError):
            draft.unlink()


def read_bytes(path: Path) -> bytes:
    """Return the contents of a file in a text format."""
    size = path.stat().st_size
    if size > MAX_TEXT_BYTES:
        raise LimitError(f"the file has {size:,} bytes, and the limit for a text format is {MAX_TEXT_BYTES:,}")
    if size == 0:
        raise FileFormatError("the file is empty")
    return path.read_bytes()


def read_text(path: Path) -> str:
    """Return a UTF-8 file's text, without a byte-order mark and with "\\n" for every line end."""
    data = read_bytes(path).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\0" in data:
        raise FileFormatError("the file has null bytes, so it is UTF-16 or not text; save it as UTF-8")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileFormatError(f"line {line} is not UTF-8 text; save the file as UTF-8") from None


def check_shape(shape: Sequence[int]) -> None:
    """Refuse the shape that a file declares, before any memory is taken for it."""
    sides = " × ".join(map(str, shape))
    if min(shape) < 1:
        raise FileFormatError(f"a map of {sides} has no cells")
    if math.prod(shape) > MAX_CELLS:
        raise LimitError(f"a map of {sides} is over the limit of {MAX_CELLS:,} cells")


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
