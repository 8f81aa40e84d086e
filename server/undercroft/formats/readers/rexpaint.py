"""REXPaint's .xp: gzip round a version, a count of layers, and each layer's size and cells, column by column."""

import gzip
import struct
import zlib
from collections import defaultdict
from io import BytesIO
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from undercroft.formats.cp437 import CP437
from undercroft.formats.readers.limits import Budget, FileFault
from undercroft.formats.readers.sketch import Layer, Sketch, Symbol

SIGNATURES = (b"\x1f\x8b", b"\xff\xff\xff\xff\x01\0\0\0")
CELL = np.dtype([("glyph", "<u4"), ("ink", "u1", 3), ("paper", "u1", 3)])
TRANSPARENT = (255, 0, 255)
MAX_LAYERS = 9
_BLANKS = (0, 32, 255)
_FULL_BLOCK = 219
_MOST_MEANINGFUL_COLORS = 6
"""A glyph in more colours than this is shaded, and its colours mean nothing."""


def read(name: str, raw: bytes, budget: Budget) -> Sketch:
    if not raw.startswith(SIGNATURES):
        raise FileFault("it is not compressed with gzip, so it is no REXPaint image")
    stream: Any = gzip.GzipFile(fileobj=BytesIO(raw)) if raw.startswith(SIGNATURES[0]) else BytesIO(raw)
    try:
        version, layers = _layers(stream, budget)
    except EOFError:
        raise FileFault("it is cut short") from None
    except (OSError, zlib.error):
        raise FileFault("its gzip data is damaged") from None
    height, width = layers[0].shape
    sketch = Sketch(name, width, height, facts={"version": version})
    codes = [_codes(layer) for layer in layers]
    colors = defaultdict(set)
    for code in np.unique(codes).tolist():
        colors[code >> 24].add(code & 0xFFFFFF)
    for number, layer_codes in enumerate(codes):
        cells = sketch.cells_of(layer_codes, lambda code: _named(code, colors, is_bottom=not sketch.layers))
        sketch.layers.append(Layer(f"Layer {number + 1}", cells))
    sketch.warn("Not carried over: colours, except to tell cells of one glyph apart.")
    return sketch


def _layers(stream: IO[bytes], budget: Budget) -> tuple[int | None, list[NDArray[Any]]]:
    def take(size: int) -> bytes:
        if len(data := stream.read(size)) < size:
            raise EOFError
        return data

    (first,) = struct.unpack("<i", take(4))
    # Files from before version numbers start with their count of layers.
    version, count = (None, first) if first > 0 else (first, struct.unpack("<i", take(4))[0])
    if not 1 <= count <= MAX_LAYERS:
        raise FileFault(f"it claims {count:,} layers, and a REXPaint image has 1 to {MAX_LAYERS}")
    layers: list[NDArray[Any]] = []
    for _ in range(count):
        width, height = struct.unpack("<ii", take(8))
        budget.take_layer(width, height)
        if layers and layers[0].shape != (height, width):
            raise FileFault("its layers differ in size")
        layers.append(np.frombuffer(take(width * height * CELL.itemsize), CELL).reshape(width, height).T)
    # Reading on to the end also checks the gzip checksum.
    if stream.read(1):
        raise FileFault("there is more data after its last layer")
    return version, layers


def _codes(layer: NDArray[Any]) -> NDArray[np.int64]:
    """Packs each cell's glyph and visible colour into one number, which is -1 for a transparent cell."""
    blank = np.isin(layer["glyph"], _BLANKS)
    red, green, blue = np.where(blank[..., None], layer["paper"], layer["ink"]).astype(np.int64).transpose(2, 0, 1)
    glyphs = np.where(blank, 32, layer["glyph"]).astype(np.int64)
    codes = (glyphs << 24) | (red << 16) | (green << 8) | blue
    return np.where((layer["paper"] == TRANSPARENT).all(axis=2), -1, codes)


def _named(code: int, colors: dict[int, set[int]], *, is_bottom: bool) -> tuple[str, Symbol] | None:
    if code < 0:
        return None
    number, color = code >> 24, f"#{code & 0xFFFFFF:06x}"
    glyph = CP437[number] if number < len(CP437) else ""
    key, shades = glyph or f"glyph-{number}", len(colors[number])
    is_paint = number in (32, _FULL_BLOCK)
    if shades > 1 and (is_paint or shades <= _MOST_MEANINGFUL_COLORS):
        key = f"{key} {color}"
    return key, Symbol(glyph, color=color, is_ground=is_paint and is_bottom and shades > 1)
