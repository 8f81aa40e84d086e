"""A map in a text file or saved from a spreadsheet, perhaps with lines of words around it."""

import csv
import re
from collections.abc import Sequence
from itertools import groupby

from undercroft.core.problems import RequestError
from undercroft.formats.readers.limits import MAX_SIDE, Budget, FileFault, require_at_most, too_large
from undercroft.formats.readers.sketch import Sketch, Symbol, is_glyph

_HARD_SPACES = dict.fromkeys((0xA0, 0x2002, 0x2003, 0x2007, 0x202F, 0x3000), " ")
_INVISIBLE = dict.fromkeys((0x200B, 0x2060, 0xFE0F))
_SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons"}
_CELL = re.compile(r"'?.?|-?\w[\w-]*")
_SETTING = re.compile(r"\s*[A-Za-z_]{2}[\w ]*[:=]|```|\s*\d+ ?[x×] ?\d+\s*$")
_LONGEST_LINE = 16 * MAX_SIDE


def read(name: str, text: str, encoding: str, chosen: range | None, budget: Budget) -> Sketch:
    """`chosen` counts lines from 1."""
    require_at_most(text.count("\n"), 4 * MAX_SIDE, "lines")
    lines = text.translate(_HARD_SPACES | _INVISIBLE).removesuffix("\n").split("\n")
    if max(map(len, lines)) > _LONGEST_LINE:
        raise too_large(f"a line is longer than {_LONGEST_LINE:,} characters, and no side may be over {MAX_SIDE:,}")
    if sum(map(len, lines)) > 2 * _LONGEST_LINE and not any(sign in text for sign in _SEPARATORS):
        Budget().take_cells(max(map(len, lines)), min(len(lines), MAX_SIDE))
    sketch = Sketch(name)
    if chosen and not 1 <= chosen[0] <= chosen[-1] <= len(lines):
        raise RequestError("bad-lines", f"The file has the lines 1..{len(lines)}, and not {_span(chosen)}.")
    numbers = chosen or _map_lines(lines, sketch)
    rows = _cells([lines[number - 1] for number in numbers], sketch)
    sketch.width, sketch.height = max(map(len, rows)), len(rows)
    budget.take_layer(sketch.width, sketch.height)
    sketch.add_rows(rows, _symbol)
    sketch.facts |= {"encoding": encoding, "lines": [numbers[0], numbers[-1]]}
    others = (f"{n}: {line.strip()}" for n, line in enumerate(lines, 1) if n not in numbers and line.strip())
    sketch.leave_out("lines outside the map", others)
    return sketch


def _symbol(cell: str) -> Symbol:
    if cell == " " or is_glyph(cell):
        return Symbol(cell)
    return Symbol(words=(cell,), is_ground=len(cell) > 1)


def _span(numbers: range) -> str:
    return f"{numbers[0]}..{numbers[-1]}"


def _map_lines(lines: Sequence[str], sketch: Sketch) -> range:
    is_row = [bool(line) and not _is_prose(line) for line in lines]
    for n in range(1, len(lines) - 1):
        # Glyphs may happen to spell a word, but a caption is not as long as both rows around it.
        is_row[n] |= is_row[n - 1] and 0 < len(lines[n - 1]) == len(lines[n]) == len(lines[n + 1])
    runs = ([n for n, _ in run] for wanted, run in groupby(enumerate(is_row, 1), lambda pair: pair[1]) if wanted)
    blocks = [range(run[0], run[-1] + 1) for run in runs if any(lines[n - 1].strip() for n in run)]
    if not blocks:
        raise FileFault("it holds words, and no lines that look like a map. If some are one, name them with --lines")
    largest = max(blocks, key=lambda block: sum(len(lines[n - 1]) for n in block))
    largest = _without_padding(largest, lines)
    if len(blocks) > 1:
        listed = ", ".join(map(_span, blocks[:8]))
        sketch.warn(
            f"It is unclear which lines are the map: {listed} each look like one. {_span(largest)} were taken; "
            f"choose others with --lines, such as {blocks[0][0]}..{blocks[-1][-1]} for all."
        )
    return largest


def _without_padding(block: range, lines: Sequence[str]) -> range:
    """Blank lines at either end are rows only where every row is as long as they are."""
    widths = {len(lines[n - 1]) for n in block}
    drawn = [n for n in block if lines[n - 1].strip(" \t,;")]
    return range(drawn[0], drawn[-1] + 1) if drawn and len(widths) > 1 else block


def _is_prose(line: str) -> bool:
    for sign in _SEPARATORS:
        if line.count(sign) > (f"{sign} " in line) and all(
            _CELL.fullmatch(cell.strip().strip('"')) for cell in line.split(sign)
        ):
            return False
    start = line[:400]
    words = [
        word
        for word in re.findall(r"[^\W\d_]{3,}", start.lower())
        if len(set(word)) > 2 and re.search("[aeiouy]|[^a-z]", word) and not re.search(r"(.)\1\1", word)
    ]
    if _SETTING.match(start) and (words or not start.strip()[0].isalpha()):
        return True
    inked = start.replace(" ", "")
    walled_in = inked[:1] == inked[-1:] and " " not in start.strip()
    return not walled_in and sum(map(len, words)) > 0.4 * len(inked)


def _cells(lines: list[str], sketch: Sketch) -> list[Sequence[str]]:
    for sign, name in _SEPARATORS.items():
        if 2 * sum(sign in line for line in lines) <= len(lines):
            continue
        Budget().take_cells(max(line.count(sign) for line in lines), len(lines))
        rows = [[cell.strip() for cell in _split(line, sign)] for line in lines]
        if _is_sheet(rows):
            sketch.facts["separator"] = name
            # A spreadsheet needs an apostrophe before a sign that would start a formula.
            return [[cell[1:] if len(cell) == 2 and cell[0] == "'" else cell or " " for cell in row] for row in rows]
    if any("\t" in line for line in lines):
        sketch.warn("Tabs were read as spaces up to every eighth column.")
    return [line.expandtabs() for line in lines]


def _split(line: str, sign: str) -> list[str]:
    """A lone quote is a glyph."""
    try:
        cells = next(csv.reader([line], delimiter=sign, strict=True), [])
    except csv.Error:
        return line.split(sign)
    return line.split(sign) if any(sign in cell and len(cell) > 1 for cell in cells) or '"\t"' in line else cells


def _is_sheet(rows: list[list[str]]) -> bool:
    """Its cells are single glyphs, or else names and numbers in rows of one length."""
    distinct = {cell for row in rows for cell in row}
    if not all(_CELL.fullmatch(cell) for cell in distinct):
        return False
    # A spreadsheet saves no empty columns at both ends, so those are commas drawn as ground.
    if not any(row[0] or row[-1] for row in rows if row):
        return False
    if all(len(cell.removeprefix("'")) < 2 for cell in distinct):
        return True
    return len({len(row) for row in rows}) == 1 and any(row[0] for row in rows)
