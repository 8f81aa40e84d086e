"""A page of the manual once it is rendered, with the plain text that the search and the navigation need."""

from dataclasses import dataclass, field
from typing import NamedTuple

CELL_BREAK = " · "
"""What stands between the cells of a row in its plain text."""


class Passage(NamedTuple):
    """A paragraph, an item of a list, a row of a table or a block of code, as plain text."""

    text: str
    defines: tuple[str, ...] = ()
    """The names in the first cell, if it is a row."""
    anchor: str = ""
    """The row's own anchor, if it has one."""
    link: str = ""
    """The address that the row's first cell leads to, if it leads anywhere."""
    is_code: bool = False


@dataclass
class Section:
    """A heading, and the passages between it and the next heading of any level."""

    title: str
    level: int
    anchor: str
    passages: list[Passage] = field(default_factory=list)


class Page(NamedTuple):
    address: str
    html: str
    sections: list[Section]

    @property
    def title(self) -> str:
        return self.sections[0].title

    def under(self, anchor: str) -> list[Section]:
        """The section that has an anchor, followed by its subsections."""
        start = [section.anchor for section in self.sections].index(anchor)
        first, *later = self.sections[start:]
        count = next((index for index, section in enumerate(later) if section.level <= first.level), len(later))
        return [first, *later[:count]]
