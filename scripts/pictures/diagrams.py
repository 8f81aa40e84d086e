"""Pictures of boxes and lines."""

from PIL import Image, ImageDraw, ImageFont

from undercroft.formats.text import BACKDROP, PLAIN_INK

WIDTH, HEIGHT = 230, 56
DIM, ACCENT = "#94a0b2", "#f0b44c"
CALLERS = [
    ("Designers", "the editor token"),
    ("A game's build", "the generate token"),
    ("Playtesters", "a share's link"),
]
STORES = [
    ("The library's folder", "the files as they are now"),
    ("SQLite or PostgreSQL", "history, shares and surveys"),
    ("Processes, or Dask", "the work of surveys"),
]


def deployment() -> Image.Image:
    image = Image.new("RGB", (890, 240), BACKDROP)
    draw = ImageDraw.Draw(image)

    def box(left: int, top: int, title: str, words: str, color: str = DIM) -> None:
        draw.rounded_rectangle((left, top, left + WIDTH, top + HEIGHT), 8, "#161b24", color)
        draw.text((left + WIDTH // 2, top + 18), title, PLAIN_INK, ImageFont.load_default(16), "mm")
        draw.text((left + WIDTH // 2, top + 39), words, DIM, ImageFont.load_default(14), "mm")

    for number, (caller, store) in enumerate(zip(CALLERS, STORES, strict=True)):
        top = 16 + 76 * number
        draw.line([(20 + WIDTH, top + HEIGHT // 2), (330, 120), (330 + WIDTH, 120), (640, top + HEIGHT // 2)], DIM)
        box(20, top, *caller)
        box(640, top, *store)
    box(330, 92, "undercroft serve", "perhaps behind a proxy", ACCENT)
    return image
