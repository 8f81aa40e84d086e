"""Renders one Markdown file. Raw HTML stays text, and headings get the anchors that GitHub gives them."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token
from PIL import Image

from undercroft.web.manual.files import address_of, files, served_link
from undercroft.web.manual.page import CELL_BREAK, Page, Passage, Section

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
# What scrolls sideways must take the focus, or the keyboard could not scroll it.
_MARKDOWN.add_render_rule("table_open", lambda *_: '<div class="scroller" tabindex="0"><table>')
_MARKDOWN.add_render_rule("table_close", lambda *_: "</table></div>")
_NAME = re.compile(r"\[{0,2}([\w.-]+)]{0,2}")


def render(text: str, path: str) -> Page:
    """`path` is the file's place in the project, such as `docs/runs.md`, from which its links are followed."""
    tokens = _MARKDOWN.parse(text)
    for token in tokens:
        # The pages' content security policy forbids the inline style that aligns a column.
        if style := token.attrs.pop("style", None):
            token.attrs["class"] = str(style).removeprefix("text-align:")
        for child in token.children or ():
            _redirect(child, path)
    _add_anchors(tokens)
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}).replace("<pre>", '<pre tabindex="0">')
    return Page(address_of(path), html, _sections(tokens))


def _redirect(token: Token, path: str) -> None:
    if token.type == "link_open":
        token.attrs["href"] = served_link(str(token.attrs["href"]), path)
    elif token.type == "image":
        source = token.attrs["src"] = served_link(str(token.attrs["src"]), path)
        if source.endswith(".png") and source in files():
            # With its size known, a picture that loads late does not push a linked heading out of view.
            with Image.open(files()[source]) as picture:
                token.attrs["width"], token.attrs["height"] = picture.size


def _plain(inline: Token) -> str:
    words = (
        " " if each.type.endswith("break") else each.content for each in inline.children or () if each.tag != "img"
    )
    return "".join(words).strip()


def _names(cell: Token) -> Iterator[tuple[str, Token]]:
    """The keys and codes that a cell holds. `[[budgets]]` counts as `budgets`."""
    for each in cell.children or ():
        if each.type == "code_inline" and (name := _NAME.fullmatch(each.content)):
            yield name[1], each


def _add_anchors(tokens: Sequence[Token]) -> None:
    """Gives an anchor to each heading, and then to each name in a table's first column that is still free."""
    taken: set[str] = set()
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            slug = re.sub(r"[^\w -]", "", _plain(inline).lower()).replace(" ", "-")
            numbered = (f"{slug}-{number}" if number else slug for number in count())
            anchor = opening.attrs["id"] = next(each for each in numbered if each not in taken)
            taken.add(anchor)
    for row, cell, inline in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if (row.type, cell.type) == ("tr_open", "td_open"):
            for name, code in _names(inline):
                if name not in taken:
                    code.attrs["id"] = name
                    taken.add(name)


def _sections(tokens: Sequence[Token]) -> list[Section]:
    sections: list[Section] = []
    cells: list[Token] = []
    for before, token in pairwise(tokens):
        if before.type == "heading_open":
            sections.append(Section(_plain(token), int(before.tag[1]), str(before.attrs["id"])))
        elif before.type == "td_open":
            cells.append(token)
        elif token.type == "tr_close" and cells:
            sections[-1].passages.append(_row(cells))
            cells = []
        elif before.type == "paragraph_open" and _plain(token):
            sections[-1].passages.append(Passage(_plain(token)))
        elif token.type in ("fence", "code_block"):
            sections[-1].passages.append(Passage(" ".join(token.content.split()), is_code=True))
    return sections


def _row(cells: Sequence[Token]) -> Passage:
    first = cells[0].children or []
    return Passage(
        text=CELL_BREAK.join(filter(None, map(_plain, cells))),
        defines=tuple(name for name, _ in _names(cells[0])) or tuple(_plain(cells[0]).split(", ")),
        anchor=next((str(each.attrs["id"]) for each in first if "id" in each.attrs), ""),
        link=next((str(each.attrs["href"]) for each in first if each.type == "link_open"), ""),
    )
