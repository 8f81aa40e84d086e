"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# After a separator too: a spreadsheet that is set to semicolons starts a new cell there, quotes or not.
_FORMULA = re.compile(r"""(^|[,;\t\r\n])(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])""")


def csv_lines(rows: Iterable[Sequence[object]]) -> bytes:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front. Numbers stay numbers.

    >>> csv_lines([["=1+1", "a;@b", -2, None]])
    b"'=1+1,a;'@b,-2,\\r\\n"
    """
    out = io.StringIO()
    csv.writer(out).writerows([_FORMULA.sub(r"\1'", c) if isinstance(c, str) else c for c in row] for row in rows)
    return out.getvalue().encode("utf-8", errors="replace")
