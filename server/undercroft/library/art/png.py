"""Whether some bytes are a whole PNG, judged with the standard library alone."""

import struct
import zlib
from collections.abc import Iterator

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_START = SIGNATURE + b"\0\0\0\rIHDR"
_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
_LAST_FILTER = 4


class PictureFault(Exception):
    """What is wrong with a picture, as a clause that follows its name."""


def checked_size(raw: bytes, longest_side: int) -> tuple[int, int]:
    """The picture's width and height. Raises `PictureFault` unless every pixel can be read."""
    if not raw.startswith(_START):
        raise PictureFault("is no PNG")
    chunks = list(_chunks(raw))
    width, height, depth, color, _, _, is_interlaced = struct.unpack(">IIBBBBB", chunks[0][1])
    if max(width, height) > longest_side:
        raise PictureFault(f"is {width}×{height}, and no side may be over {longest_side}")
    if color not in _CHANNELS or depth not in (1, 2, 4, 8, 16):
        raise PictureFault("is damaged")
    row = 1 + (width * depth * _CHANNELS[color] + 7) // 8
    try:
        rows = zlib.decompressobj().decompress(b"".join(data for name, data in chunks if name == b"IDAT"), row * height)
    except zlib.error:
        raise PictureFault("is damaged") from None
    if len(rows) < row * height or (not is_interlaced and max(rows[::row], default=0) > _LAST_FILTER):
        raise PictureFault("is damaged")
    return width, height


def _chunks(raw: bytes) -> Iterator[tuple[bytes, bytes]]:
    start, name = len(SIGNATURE), b""
    while name != b"IEND":
        end = start + 8 + int.from_bytes(raw[start : start + 4], "big")
        if end + 4 > len(raw):
            raise PictureFault("is cut short")
        if zlib.crc32(raw[start + 4 : end]) != int.from_bytes(raw[end : end + 4], "big"):
            raise PictureFault("is damaged")
        name = raw[start + 4 : start + 8]
        yield name, raw[start + 8 : end]
        start = end + 4
