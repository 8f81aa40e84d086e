"""Finds the sections of the manual that answer a few words, a key or a problem's code."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from undercroft.core.problems import RequestError
from undercroft.web.manual.book import all_pages
from undercroft.web.manual.page import Page, Passage, Section

MAX_QUERY_LENGTH = 200
_MAX_HITS = 20
_EXCERPT_LENGTH = 260
_LEAD_IN = 70
_WORD = re.compile(r"[^\W_]+")
_NAME = re.compile(r"[^\W_]+(?:[_-][^\W_]+)*")
"""A word, or words that are joined into one name, as in `max_per_run` and `bad-roll`."""
_FILLER = re.compile(
    r"an?|add|and|are|at|be|can|do|does|for|get|how|i|in|is|it|make|my|of|on|or|put|the|to|want|what|when|where|with"
)
_ENDING = re.compile(r"(?<=...)(?:ies|ied|ing|ed|es|(?<!s)s|e|y)$")
_WEIGHT_OF_PAGE = {
    "manual": 0.7,
    "manual/changelog": 0.5,
    "manual/architecture": 0.7,
    "manual/figures": 0.7,
    "manual/glossary": 0.8,
}
"""These pages mention nearly everything, and are seldom where a designer's question is answered."""

Marked = list[tuple[str, bool]]
"""A text in pieces, each with whether it is one of the query's words."""


class Hit(NamedTuple):
    address: str
    page: str
    title: Marked
    excerpt: Marked


def _stem(word: str) -> str:
    """Cuts off a word's ending, so that its forms are found together.

    >>> {_stem(word) for word in ("Tune", "tunes", "tuned", "tuning")}, _stem("bosses"), _stem("digging")
    ({'tun'}, 'boss', 'dig')
    """
    return re.sub(r"([bgmnpt])\1$", r"\1", _ENDING.sub("", word.casefold()))


def _terms(text: str) -> Iterator[str]:
    """The stem of each word, and each joined name as a whole too."""
    for name in _NAME.findall(text):
        words = _WORD.findall(name)
        yield from map(_stem, words)
        if len(words) > 1:
            yield name.casefold()


class _IndexedPassage(NamedTuple):
    passage: Passage
    terms: frozenset[str]
    defined: frozenset[tuple[str, ...]]
    """The terms of each name that the passage defines."""


class _IndexedSection:
    def __init__(self, page: Page, section: Section) -> None:
        self.page, self.section = page, section
        self.title, self.page_title = set(_terms(section.title)), set(_terms(page.title))
        self.counts = Counter(self.title)
        self.passages: list[_IndexedPassage] = []
        for passage in section.passages:
            terms = list(_terms(passage.text))
            self.counts.update(terms)
            defined = frozenset(tuple(_terms(name)) for name in passage.defines)
            self.passages.append(_IndexedPassage(passage, frozenset(terms), defined))
        self.length = self.counts.total()


class _Index:
    def __init__(self, pages: Sequence[Page]) -> None:
        self.sections = [_IndexedSection(page, section) for page in pages for section in page.sections]
        self.usual_length = sum(each.length for each in self.sections) / len(self.sections)
        self.sections_with = Counter(term for each in self.sections for term in each.counts)

    def weights(self, query: str) -> dict[str, float]:
        """Weighs each term of a query by its rarity. An unknown term stands for the commonest that starts with it."""
        names = _NAME.findall(query)
        telling = [name for name in names if not _FILLER.fullmatch(name.casefold())] or names
        weights = {}
        for term in _terms(" ".join(telling)):
            if term not in self.sections_with:
                longer = (known for known in self.sections_with if known.startswith(term))
                term = max(longer, key=self.sections_with.__getitem__, default=term)
            weights[term] = math.log(1 + len(self.sections) / (self.sections_with[term] + 1))
        return weights

    def score(self, indexed: _IndexedSection, weights: Mapping[str, float]) -> float:
        """BM25, with more for words that are in the heading or in one passage, and less for each that is missing."""
        damping = 1.2 * (0.4 + 0.6 * indexed.length / self.usual_length)
        score = found = 0.0
        for term, weight in weights.items():
            count = indexed.counts[term]
            score += weight * 2.2 * count / (count + damping)
            score += weight * (1 + 1.5 / len(indexed.title)) if term in indexed.title else 0
            score += weight * (term in indexed.page_title) * 0.5
            found += weight * (count > 0 or term in indexed.page_title)
        score += max((_passage_score(each, weights) for each in indexed.passages), default=0)
        return score * (found / sum(weights.values())) ** 2 * _WEIGHT_OF_PAGE.get(indexed.page.address, 1)


def _passage_score(indexed: _IndexedPassage, weights: Mapping[str, float]) -> float:
    held = sum(weight for term, weight in weights.items() if term in indexed.terms)
    if tuple(weights) in indexed.defined:
        return held * 2.5
    return held * (0.8 if indexed.passage.is_code else 1)


@cache
def _index() -> _Index:
    return _Index(all_pages())


def search(query: str) -> list[Hit]:
    """The best sections for a query, the best first."""
    if len(query) > MAX_QUERY_LENGTH:
        raise RequestError("too-large", f"A search has at most {MAX_QUERY_LENGTH} characters.")
    index = _index()
    weights = index.weights(query)
    found = [each for each in index.sections if not each.counts.keys().isdisjoint(weights)]
    scored = sorted(((index.score(each, weights), each) for each in found), key=lambda pair: -pair[0])
    return [_hit(each, weights) for score, each in scored[:_MAX_HITS] if score > scored[0][0] / 10]


def _hit(indexed: _IndexedSection, weights: Mapping[str, float]) -> Hit:
    """A hit leads to the row that matches best, unless the heading matches too."""
    best = max(indexed.passages, key=lambda each: _passage_score(each, weights), default=None)
    passage = best.passage if best else Passage("")
    is_row = passage.anchor and indexed.title.isdisjoint(weights)
    address = f"{indexed.page.address}#{passage.anchor if is_row else indexed.section.anchor}"
    excerpt = _excerpt(passage.text, weights)
    return Hit(address, indexed.page.title, _marked(indexed.section.title, weights), _marked(excerpt, weights))


def _excerpt(text: str, weights: Mapping[str, float]) -> str:
    """Cuts a long passage down to the whole words around its rarest match."""
    if len(text) <= _EXCERPT_LENGTH:
        return text
    rarest = max(_NAME.finditer(text), key=lambda name: max(weights.get(term, 0) for term in _terms(name[0])))
    start = text.rfind(" ", 0, max(min(rarest.start() - _LEAD_IN, len(text) - _EXCERPT_LENGTH), 0)) + 1
    end = f"{text} ".find(" ", min(start + _EXCERPT_LENGTH, len(text)))
    return f"{'… ' if start else ''}{text[start:end]}{' …' if end < len(text) else ''}"


def _marked(text: str, weights: Mapping[str, float]) -> Marked:
    """Marks the query's joined names if the text has any, and else its words."""
    spans = [name.span() for name in _NAME.finditer(text) if not name[0].isalnum() and name[0].casefold() in weights]
    spans = spans or [word.span() for word in _WORD.finditer(text) if _stem(word[0]) in weights]
    pieces, done = [], 0
    for start, end in spans:
        pieces += [(text[done:start], False), (text[start:end], True)]
        done = end
    return [*pieces, (text[done:], False)]
