"""Code page 437 as it is drawn. Python's codec gives control characters for its first 32 glyphs."""

CP437 = (
    " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼"
    + bytes(range(32, 127)).decode("ascii")
    + "⌂"
    + bytes(range(128, 255)).decode("cp437")
    + " "
)
CODES = {glyph: code for code, glyph in enumerate(CP437)} | {" ": 32}
