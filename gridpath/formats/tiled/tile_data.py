"""Decodes the tile ids of a layer or a chunk."""

import base64
import gzip
import io
import sys
import zlib
from types import ModuleType
from typing import Any

import numpy as np

from gridpath.model.errors import FileFormatError, brief, require

ID_BITS = 0x0FFFFFFF  # the four above these say how the tile is flipped
FLIPPED_ACROSS, FLIPPED_DOWN, FLIPPED_DIAGONALLY = 1 << 31, 1 << 30, 1 << 29


def decode(data: Any, encoding: str, compression: str, shape: tuple[int, int]) -> np.ndarray:
    """Return the global tile ids, with their flip flags, as an array of `shape`."""
    count = shape[0] * shape[1]
    if encoding not in ("", "csv", "base64"):
        raise FileFormatError(f"the encoding {brief(encoding)} is unknown; Tiled writes csv or base64")
    if encoding == "base64" and isinstance(data, str):
        ids = _unpack(data, compression, 4 * count)
    else:
        ids = _numbers(data)
    if len(ids) != count:
        raise FileFormatError(f"there are {len(ids):,} tile ids, but {shape[1]} × {shape[0]} tiles need {count:,}")
    return ids.reshape(shape)


def _numbers(data: Any) -> np.ndarray:
    try:
        if isinstance(data, str):
            line = data.replace("\n", " ").strip().removesuffix(",")
            ids = np.loadtxt([line], np.int64, comments=None, delimiter=",", ndmin=1) if line else np.zeros(0, int)
        else:
            ids = np.array(data)
    except ValueError as error:
        raise FileFormatError(f"the tile ids must be whole numbers: {error}") from None
    if ids.ndim != 1 or ids.dtype.kind not in "iuf":
        raise FileFormatError(f"the tile ids must be a list of whole numbers, not {brief(data)}")
    valid = (ids >= 0) & (ids < 2**32)
    if ids.dtype.kind == "f":
        valid &= ids == np.floor(ids)
    if not valid.all():
        position = valid.argmin()
        raise FileFormatError(f"tile number {position + 1} has the id {ids[position]}, which Tiled never writes")
    return ids.astype(np.uint32)


def _unpack(text: str, compression: str, size: int) -> np.ndarray:
    try:
        data = base64.b64decode("".join(text.split()), validate=True)
    except ValueError as error:
        raise FileFormatError(f"the tile data is not base64: {error}") from None
    if compression:
        data = _decompress(data, compression, size + 1)
    if len(data) > size:
        raise FileFormatError(f"the tile data unpacks to more than the {size:,} bytes that its width and height need")
    if len(data) < size:
        raise FileFormatError(f"the tile data has {len(data):,} bytes, but its width and height need {size:,}")
    return np.frombuffer(data, "<u4")


def _zstd() -> ModuleType:
    """The imports are spelt out, so that a tool that freezes a program finds them."""
    if sys.version_info >= (3, 14):
        require("compression.zstd", "zstd")
        from compression import zstd
    else:
        require("backports.zstd", "zstd")
        from backports import zstd
    return zstd


def _decompress(data: bytes, compression: str, limit: int) -> bytes:
    """Return at most `limit` bytes, however many the data would unpack to."""
    errors: tuple[type[Exception], ...] = (zlib.error, gzip.BadGzipFile, EOFError)
    try:
        if compression == "gzip":
            return gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit)
        if compression == "zlib":
            decompressor = zlib.decompressobj()
        elif compression == "zstd":
            zstd = _zstd()
            errors += (zstd.ZstdError,)
            decompressor = zstd.ZstdDecompressor()
        else:
            raise FileFormatError(f"the compression {brief(compression)} is unknown; Tiled writes gzip, zlib or zstd")
        unpacked = decompressor.decompress(data, limit)
        if len(unpacked) < limit and not decompressor.eof:
            raise EOFError("it is cut short")
        return unpacked
    except errors as error:
        raise FileFormatError(f"the {compression} tile data is broken: {error}") from None
