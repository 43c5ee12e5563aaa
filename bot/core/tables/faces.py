"""The numbers beside a rolled table's rows."""

import re
from collections.abc import Sequence

from bot.core.tables import Row, TableSpec
from bot.core.text import fold

DASHES = "-‐‑‒–—―−－"
_USUAL_DICE = (2, 3, 4, 6, 8, 10, 12, 20, 30, 100, 1000)
# What other keyboards and languages put between a range's ends, and after its number.
_OTHER_SIGNS, _OTHER_WORDS, _OTHER_STOPS = "〜〰∼ーｰ至到", "bis|till?|tot|[aà]|do|до|から", "、。"
RANGE_SIGNS, RANGE_WORDS = f"~～{_OTHER_SIGNS}", f"to|{_OTHER_WORDS}"
# A digit that one of those follows. A house file of format 1 has text there, and no faces.
BEFORE_OTHER_SIGN = re.compile(
    rf"(?i)\d ?(?=[{_OTHER_SIGNS}{_OTHER_STOPS}]|以[上下]|(?:{_OTHER_WORDS}) ?\d)"
)
_FACES = re.compile(
    rf"[('#]?(\d{{1,6}})(?:[.,]0+)?(?: ?(?:-+|[{RANGE_SIGNS}]|\.\.+|{RANGE_WORDS})"
    rf" ?(\d{{1,6}})|( ?\+))?[.):%{_OTHER_STOPS}]?"
)
_OR_MORE = re.compile(
    r"(?:[≥≧]|>=) ?(\d+)|(\d+)(?: (?:or|and) (?:more|higher|above|over|up)| ?以上)"
)
_OR_LESS = re.compile(r"(?:[≤≦]|<=) ?(\d+)|(\d+)(?: (?:or|and) (?:less|lower|below|under)| ?以下)")


def read_faces(cell: str) -> tuple[int, int] | None:
    """The lowest and highest face in `7`, `01–50`, `96-00` or `19+`. A lone `0` stays 0."""
    found = _FACES.fullmatch(spelled(cell)) if len(cell) < 40 else None
    if not found:
        return None
    first, last, open_ended = found.groups()
    low, high = int(first), int(last or first)
    if open_ended:
        return low, next((die for die in _USUAL_DICE if die >= low), low)
    if last:
        return low, high or 10 ** max(len(last), len(str(low)))
    face = low or (10 ** len(first) if len(first) > 1 else 0)
    return face, face


def spelled(cell: str) -> str:
    def from_one(found: re.Match[str]) -> str:
        # `1-0` would be a d10's 1 to 10.
        return top if (top := found[1] or found[2]) == "0" else f"1-{top}"

    return _OR_LESS.sub(from_one, _OR_MORE.sub(r"\1\2+", fold(cell)))


def show_faces(low: int, high: int) -> str:
    # Spreadsheets take 1-2 for a date, but not 1–2.
    return str(low) if low == high else f"{low}–{high}"


def unfinished_die(spec: TableSpec, rows: Sequence[Row], named: int | None = None) -> int | None:
    """The die that these rows were meant to fill, if they seem to have lost their end."""
    die, top = named or spec.die or 0, rows[-1].high
    if top >= die or (top in _USUAL_DICE and not named):
        return None
    widest = max(row.high - row.low + 1 for row in rows)
    nearly_full = top * 4 >= die * 3
    if widest == 1:
        return die if named and nearly_full else None
    return die if nearly_full or die - top <= 2 * widest else None
