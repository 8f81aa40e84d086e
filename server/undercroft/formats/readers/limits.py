"""How much a foreign file may hold. Each limit is checked before the memory for it is taken."""

import zlib
from io import BytesIO

MAX_FILE_BYTES = 16 << 20
MAX_SIDE = 4096
MAX_CELLS = 4_000_000
"""The most cells in all layers of a file's drawings. It also bounds what compressed data may unpack to."""
MAX_LAYERS = 2000
MAX_OBJECTS = 50_000
MAX_SYMBOLS = 8192
MAX_NESTING = 32
MAX_NODES = 1_100_000
"""The most XML elements, or JSON lists and objects, in one file."""
MAX_NEIGHBOURS = 2000


class FileFault(Exception):
    """Why a file cannot be read, as a clause that follows its name."""

    code = "bad-file"


def too_large(reason: str) -> FileFault:
    fault = FileFault(reason)
    fault.code = "too-large"
    return fault


def require_at_most(count: int, most: int, things: str) -> None:
    if count > most:
        raise too_large(f"it holds more than {most:,} {things}")


class Budget:
    """Counts the cells, layers and objects that one file has used, and refuses it when it passes a limit."""

    def __init__(self) -> None:
        self._cells = self._layers = self._objects = 0

    def take_cells(self, width: int, height: int) -> None:
        if width < 0 or height < 0:
            raise FileFault(f"it gives a size of {width}×{height}")
        if max(width, height) > MAX_SIDE:
            raise too_large(f"it is {width:,}×{height:,} cells, and no side may be over {MAX_SIDE:,}")
        self._cells += width * height
        require_at_most(self._cells, MAX_CELLS, "cells")

    def take_layer(self, width: int, height: int) -> None:
        self._layers += 1
        require_at_most(self._layers, MAX_LAYERS, "layers")
        self.take_cells(width, height)

    def take_objects(self, count: int) -> None:
        self._objects += count
        require_at_most(self._objects, MAX_OBJECTS, "objects")


def unpacked(data: bytes, method: str, size: int) -> bytes:
    """Decompresses data, stopping one byte past the expected `size`, so that a compression bomb does no harm."""
    if method in ("gzip", "zlib"):
        stream = zlib.decompressobj(wbits=47)
        try:
            result = stream.decompress(data, size + 1)
        except zlib.error:
            raise FileFault(f"its {method} data is damaged") from None
        if len(result) <= size and not stream.eof:
            raise FileFault(f"its {method} data is cut short")
        return result
    if method != "zstd":
        raise FileFault(f"it uses an unknown compression, {method[:20]!r}")
    import zstandard

    try:
        return zstandard.ZstdDecompressor().stream_reader(BytesIO(data)).read(size + 1)
    except zstandard.ZstdError:
        raise FileFault("its zstd data is damaged") from None
