"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# A formula can also start after a separator: a spreadsheet set to semicolons splits there, even inside quotes.
_FORMULA = re.compile(r"""(^|[,;\t\r\n])(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])""")


def csv_lines(rows: Iterable[Sequence[object]]) -> bytes:
    """Writes CSV, with an apostrophe before any text that a spreadsheet would run as a formula.

    >>> csv_lines([["=1+1", "a;@b", -2, None]])
    b"'=1+1,a;'@b,-2,\\r\\n"
    """
    out = io.StringIO()
    csv.writer(out).writerows([_FORMULA.sub(r"\1'", c) if isinstance(c, str) else c for c in row] for row in rows)
    return out.getvalue().encode("utf-8", errors="replace")
