"""The maps in a text file or saved from a spreadsheet, perhaps with lines of words around them."""

import csv
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise

from undercroft.core.problems import RequestError
from undercroft.formats.readers.limits import MAX_SIDE, Budget, FileFault, require_at_most, too_large
from undercroft.formats.readers.sketch import Sketch, Symbol, is_glyph

_HARD_SPACES = dict.fromkeys((0xA0, 0x2002, 0x2003, 0x2007, 0x202F, 0x3000), " ")
_INVISIBLE = dict.fromkeys((0x200B, 0x2060, 0xFE0F))
_SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons"}
_CELL = re.compile(r"'?.?|-?\w[\w-]*")
_SETTING = re.compile(r"\s*[A-Za-z_]{2}[\w ]*[:=]|```|\s*\d+ ?[x×] ?\d+\s*$")
_TITLE = re.compile(r"^((name|title)\s*[:=]|N:\d+:)\s*", re.IGNORECASE)
_ROW_KEY = re.compile(r"[A-Z]:.")
_EXPLANATION = re.compile(r"""\s*(?:(?:[#;*-]|//)\s+)??(['"`]?)(\S(?:, ?\S)*)\1\s*[-=:–]\s*([^\W\d_]{2}.*|an? .*)""")
"""A line of a key to the glyphs, such as `# = wall`, or `#  1,2 - secret doors` in a comment."""
_ASIDE = re.compile(r"[,;(.]| (or|and|with|up to) ")
_INITIALS = {
    "W": "wall",
    "F": "floor",
    "D": "door",
    "B": "block",
    "S": "stairs",
    "M": "monster",
    "P": "water",
    "O": "shallow water",
    "I": "block in water",
    "-": "void",
}
"""The letters in which the Video Game Level Corpus draws rooms seen from above. Its files have no key of their own."""
_LONGEST_LINE = 16 * MAX_SIDE


def read(name: str, text: str, encoding: str, chosen: range | None, budget: Budget) -> tuple[list[Sketch], list[str]]:
    """Returns the maps in a text, and warnings about the whole file. `chosen` selects lines, counted from 1."""
    require_at_most(text.count("\n"), 4 * MAX_SIDE, "lines")
    lines = text.translate(_HARD_SPACES | _INVISIBLE).removesuffix("\n").split("\n")
    if max(map(len, lines)) > _LONGEST_LINE:
        raise too_large(f"a line is longer than {_LONGEST_LINE:,} characters, and no side may be over {MAX_SIDE:,}")
    if sum(map(len, lines)) > 2 * _LONGEST_LINE and not any(sign in text for sign in _SEPARATORS):
        Budget().take_cells(max(map(len, lines)), min(len(lines), MAX_SIDE))
    if chosen and not 1 <= chosen[0] <= chosen[-1] <= len(lines):
        raise RequestError("bad-lines", f"The file has the lines 1..{len(lines)}, and not {_span(chosen)}.")
    blocks = [chosen] if chosen else _map_blocks(lines)
    meanings, sketches = _key_to_glyphs(lines, blocks), []
    for index, block in enumerate(blocks):
        above = range(blocks[index - 1].stop if index else 1, block.start)
        below = range(block.stop, len(lines) + 1) if block is blocks[-1] else ()
        words = {number: lines[number - 1].strip() for number in (*above, *below) if lines[number - 1].strip()}
        title = _take_title(words, block) if blocks[1:] else None
        own_name = title or (f"{name}-{index + 1}" if blocks[1:] else name)
        sketches.append(sketch := _sketch(own_name, lines, block, meanings, budget))
        sketch.document |= {"name": title} if title and title.isprintable() else {}
        sketch.facts |= {"encoding": encoding, "lines": [block[0], block[-1]]}
        sketch.leave_out("lines outside the map", (f"{number}: {line}" for number, line in words.items()))
    whole = _span(range(blocks[0].start, blocks[-1].stop))
    return sketches, [f"It holds {len(blocks)} maps. To read them as one, give --lines {whole}."] if blocks[1:] else []


def _key_to_glyphs(lines: Sequence[str], blocks: Sequence[range]) -> dict[str, str]:
    """What the words round the maps say of each glyph, up to the first aside: `trap (25%)` gives `trap`."""
    in_maps = {number for block in blocks for number in block}
    matches = (_EXPLANATION.match(line[:400]) for number, line in enumerate(lines, 1) if number not in in_maps)
    explained = {
        glyph: _ASIDE.split(match[3])[0].strip()[:60]
        for match in filter(None, matches)
        for glyph in match[2].replace(" ", "")[::2]
    }
    drawn = {*"".join(lines[number - 1] for number in in_maps)} - {" "}
    # A single such line is more likely a title, as in `1 - The gate`.
    return explained if len(explained.keys() & drawn) > 1 else _INITIALS if {*"WF"} <= drawn <= {*_INITIALS} else {}


def _take_title(words: dict[int, str], block: range) -> str | None:
    """Removes and returns a map's title: the `name:` line, or else the first line, of the paragraph above it."""
    paragraph = [max((number for number in words if number < block.start), default=0)]
    while paragraph[-1] - 1 in words:
        paragraph.append(paragraph[-1] - 1)
    if paragraph == [0]:
        return None
    number = next((number for number in paragraph if _TITLE.match(words[number])), paragraph[-1])
    return _TITLE.sub("", words.pop(number)).strip("#=-*: ")[:200]


def _sketch(name: str, lines: Sequence[str], block: range, meanings: Mapping[str, str], budget: Budget) -> Sketch:
    sketch, drawn = Sketch(name), [lines[number - 1] for number in block]
    # Some games' data files start each row with a key, as in `D:#..#`.
    if drawn[1:] and _ROW_KEY.match(drawn[0]) and all(line.startswith(drawn[0][:2]) for line in drawn):
        sketch.leave_out("the key before each row", [drawn[0][:2]])
        drawn = [line[2:] for line in drawn]
    rows = _cells(drawn, sketch)
    sketch.width, sketch.height = max(map(len, rows)), len(rows)
    budget.take_layer(sketch.width, sketch.height)
    sketch.add_rows(rows, lambda cell: _symbol(cell, meanings.get(cell)))
    return sketch


def _symbol(cell: str, meaning: str | None) -> Symbol:
    if meaning and is_glyph(cell):
        return Symbol(cell, (meaning,), source=meaning)
    if cell == " " or is_glyph(cell):
        return Symbol(cell)
    return Symbol(words=(cell,), is_ground=len(cell) > 1)


def _span(numbers: range) -> str:
    return f"{numbers[0]}..{numbers[-1]}"


def _map_blocks(lines: Sequence[str]) -> list[range]:
    is_row = [bool(line) and not _is_prose(line) for line in lines]
    for n in range(1, len(lines) - 1):
        # Glyphs may happen to spell a word, but a caption is not as long as both rows around it.
        is_row[n] |= is_row[n - 1] and 0 < len(lines[n - 1]) == len(lines[n]) == len(lines[n + 1])
    keys = Counter(line[:2] for line, below in pairwise(lines) if _ROW_KEY.match(line) and below[:2] == line[:2])
    for key, count in keys.most_common(1):
        if 2 * count > sum(is_row):
            # Where rows have a key, they are the only rows, whatever they spell and whatever a comment draws.
            is_row = [line.startswith(key) for line in lines]
    runs = ([n for n, _ in run] for wanted, run in groupby(enumerate(is_row, 1), lambda pair: pair[1]) if wanted)
    blocks = [range(run[0], run[-1] + 1) for run in runs if any(lines[n - 1].strip() for n in run)]
    if not blocks:
        raise FileFault("it holds words, and no lines that look like a map. If some are one, name them with --lines")
    # Beside a taller block, a single line is a rule or a caption.
    return [_without_padding(block, lines) for block in [each for each in blocks if len(each) > 1] or blocks]


def _without_padding(block: range, lines: Sequence[str]) -> range:
    """Trims blank lines off both ends of a block, unless all of its lines have one length."""
    widths = {len(lines[n - 1]) for n in block}
    # A CSV writer gives an empty row as a pair of quotes.
    is_sheet = any(sign in lines[n - 1] for n in block for sign in _SEPARATORS)
    drawn = [n for n in block if lines[n - 1].strip(" \t,;") and not (is_sheet and lines[n - 1] == '""')]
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
    """Splits a line as CSV, but treats an unpaired quote as a glyph."""
    try:
        cells = next(csv.reader([line], delimiter=sign, strict=True), [])
    except csv.Error:
        return line.split(sign)
    return line.split(sign) if any(sign in cell and len(cell) > 1 for cell in cells) or '"\t"' in line else cells


def _is_sheet(rows: list[list[str]]) -> bool:
    """Whether rows come from a spreadsheet: all single glyphs, or else names and numbers in rows of one length."""
    distinct = {cell for row in rows for cell in row}
    if not all(_CELL.fullmatch(cell) for cell in distinct):
        return False
    # A spreadsheet saves no empty columns at both ends, so those are commas drawn as ground.
    if not any(row[0] or row[-1] for row in rows if row):
        return False
    if all(len(cell.removeprefix("'")) < 2 for cell in distinct):
        return True
    return len({len(row) for row in rows}) == 1 and any(row[0] for row in rows)
