"""The words that people put above a table and its columns."""

import re
from collections.abc import Sequence

from bot.core.tables import TableSpec
from bot.core.tables.faces import named_die, read_faces
from bot.core.text import fold

# How many rows of titles and notes may stand above the header.
PREAMBLE = 20

# Where a header has two words for one thing, the earlier here wins.
_SYNONYMS = {
    "roll": (
        "roll", "die roll", "dice roll", "d", "die", "dice", "die result", "roll result", "range",
        "%", "percentile", "number", "no", "nr", "num", "#",
    ),
    "low": ("low", "min", "from", "minimum", "roll min", "min roll"),
    "high": ("high", "max", "to", "maximum", "roll max", "max roll"),
    "name": (
        "name", "title", "mutation", "spell", "mark", "affliction", "possessor", "creature",
        "monster", "corruption", "insanity", "mishap", "sign", "entry", "item", "result", "outcome",
    ),
    "description": (
        "description", "desc", "text", "flavor", "flavour", "flavor text", "flavour text",
        "appearance", "detail", "summary",
    ),
    "effect": ("effect", "game effect", "mechanical effect", "mechanic", "rule", "result"),
}  # fmt: skip


def heading_key(cell: str) -> str:
    """A heading without its case, punctuation, plural, or remark in brackets."""
    text = fold(cell[:80])
    text = " ".join(re.findall(r"[^\W_]+|[#%]", re.sub(r"(?<=.)\(.*\)", "", text)))
    text = re.sub(r"^(?:roll )?1?d ?(?:\d+|%)(?: roll| result)?$", "d", text)
    return text.removesuffix("s")


def read_header(spec: TableSpec, cells: Sequence[str]) -> dict[str, int]:
    """Which column holds what, for the headings that are known."""
    keys = [heading_key(cell) for cell in cells]
    words = {column.name: (column.name, *column.aliases) for column in spec.columns}
    words |= {role: known for role, known in _SYNONYMS.items() if role not in words}
    words["name"] += (spec.name,)
    words["name"] = ("name", *(f"{noun} name" for noun in words["name"]), *words["name"])
    roles: dict[str, int] = {}
    for role, known in words.items():
        for key in map(heading_key, known):
            if key and key in keys and keys.index(key) not in roles.values():
                roles[role] = keys.index(key)
                break
    if not ("low" in roles and "high" in roles):
        roles = {role: at for role, at in roles.items() if role not in ("low", "high")}
    return roles


def find_header(spec: TableSpec, rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """Which of the first rows is most like a header, and how surely, from 0 (none is) to 3."""
    best, first_wide = (0, 0), True
    for at, cells in enumerate(rows[:PREAMBLE]):
        if sum(1 for cell in cells if cell.strip()) < 2:
            continue
        if read_faces(cells[0]):
            break
        roles = read_header(spec, cells)
        # One known word could be chance, unless it is where a header would be.
        known = min(len(roles), 3) if len(roles) > 1 or (first_wide and "name" in roles) else 0
        # A title such as "Mutations, d100" gives way to the header under it.
        if known > best[1] or (known == 2 and best == (at - 1, 2)):
            best = (at, known)
        first_wide = False
    return best


def is_title(spec: TableSpec, text: str) -> bool:
    """Whether a line above rows with no numbers names the table rather than a result."""
    line = fold(text)
    if line.startswith("#") or line.endswith(":") or read_header(spec, [line]):
        return True
    endings = {"table", "list", "chart"} | ({fold(spec.name)} if spec.name.endswith("s") else set())
    words = re.findall(r"[\w%]+", line)
    rest = [word for word in words if not named_die(word)]
    if not rest or len(rest) > 6:
        return False
    with_die = len(rest) < len(words) and bool(read_header(spec, [" ".join(rest)]))
    return with_die or rest[-1] in endings or line.startswith(("table:", "table of"))
