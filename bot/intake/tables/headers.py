"""The words that people put above a table and its columns."""

import re
from collections.abc import Sequence

from bot.core.tables import TableSpec
from bot.core.tables.faces import read_faces
from bot.core.text import fold, unaccented
from bot.core.text.keyboards import DIE_LETTER, UNSPACED, with_d
from bot.intake.tables.columns import SAMPLE, counts_up, faces_in, has_ranges, holds_numbers, used
from bot.intake.tables.languages import ASIDE_ELSEWHERE, in_english
from bot.intake.tables.lines import Record
from bot.intake.tables.odds import named_die

# How many rows of titles and notes may stand above the header.
PREAMBLE = 20

_SPACED_DIE = re.compile(rf"^\s*(\d*) ?({DIE_LETTER}) ?(\d+)\s*$", re.IGNORECASE)
_TOUCHING = re.compile(rf"(?<=[{UNSPACED}])(?=[\dDd])|(?<=[\d%])(?=[{UNSPACED}])")
_ASIDE = re.compile(r"\b(?:[gd]m|secret|hidden|private|note|comment|source|page|book|author)")

# These may head the die's numbers, or only count the rows.
COUNTERS = ("number", "no", "nr", "num", "#")
_TEXTS = ("name", "description", "effect")
# Where a header has two words for one thing, the earlier here wins.
_SYNONYMS = {
    "roll": (
        "roll", "die roll", "dice roll", "d", "die", "dice", "die result", "roll result", "range",
        "%", "percentile", *COUNTERS,
    ),
    "low": ("low", "min", "from", "minimum", "start", "lower", "lo"),
    "high": ("high", "max", "to", "maximum", "end", "upper", "hi"),
    "weight": ("weight", "weighting", "wt", "chance", "probability", "odds", "frequency"),
    "name": (
        "name", "title", "mutation", "spell", "mark", "affliction", "possessor", "creature",
        "monster", "corruption", "insanity", "mishap", "sign", "entry", "item", "result", "outcome",
    ),
    "description": (
        "description", "desc", "text", "flavor", "flavour", "flavor text", "flavour text",
        "appearance", "detail", "summary",
    ),
    "effect": (
        "effect", "effect text", "game effect", "mechanical effect", "mechanic", "rule",
        "rules text", "result",
    ),
}  # fmt: skip


def respelt(spec: TableSpec, text: str) -> str:
    """A heading or title with its dice as in English: `2 W 6` is `2d6`, and `W20表` is `d20 表`."""
    if spec.first_format:
        return text
    return _TOUCHING.sub(" ", with_d(_SPACED_DIE.sub(r"\1\2\3", text[:200])))


def heading_key(spec: TableSpec, cell: str) -> str:
    """A heading without its case, punctuation, plural, or remark in brackets."""
    return _key(respelt(spec, cell[:80]))


def _key(cell: str) -> str:
    text = re.sub(r"(?<=.)\(.*\)", "", fold(cell))
    text = " ".join(re.findall(r"[^\W_]+|[#%]", text))
    text = re.sub(r"^(?:roll |dice )?\d* ?d ?(?:\d+|%)(?: roll| result)?$", "d", text)
    text = re.sub(r"^(?:roll|range|d\d+) ?(?=min|max|low|high|start|end)", "", text)
    return re.sub(r"s$|(?:(?<=^min|^max|^low)|(?<=^high)) ?roll$", "", text)


def meaning(spec: TableSpec, cell: str) -> str:
    """A heading's key, in English."""
    key = heading_key(spec, cell)
    return key if spec.first_format else in_english(key)


def is_aside(spec: TableSpec, key: str) -> bool:
    """Whether a heading's key says that its column is for the GM."""
    elsewhere = not spec.first_format and ASIDE_ELSEWHERE.search(unaccented(key))
    return bool(elsewhere or _ASIDE.search(key))


def read_header(spec: TableSpec, cells: Sequence[str]) -> dict[str, int]:
    """Which column holds what, for the headings that are known."""
    keys = [meaning(spec, cell) for cell in cells]
    words = {column.name: (column.name, *column.aliases) for column in spec.columns}
    words |= {role: known for role, known in _SYNONYMS.items() if role not in words}
    if spec.acts and cells[1:]:
        words |= {"then": ("then",), "bonus": ("bonus", "bonuses")}
    words["name"] += (spec.name,)
    words["name"] = ("name", *(f"{noun} name" for noun in words["name"]), *words["name"])
    roles: dict[str, int] = {}
    for role, known in words.items():
        for key in map(_key, known):
            if key and key in keys and keys.index(key) not in roles.values():
                roles[role] = keys.index(key)
                break
    paired = "low" in roles and "high" in roles
    return {role: at for role, at in roles.items() if paired or role not in ("low", "high")}


def correct_header(spec: TableSpec, cells: Sequence[str], below: Sequence[Record]) -> list[str]:
    """Head the die's numbers `roll`, whatever stood over them: "Result" may mean either."""
    place = _misheaded_numbers(spec, cells, below[:SAMPLE])
    key = "" if place is None else heading_key(spec, cells[place])
    # The same heading may stand over the other half of the table, or over the names.
    twins = [at for at, cell in enumerate(cells) if key and heading_key(spec, cell) == key]
    rolls = {place, *(at for at in twins if holds_numbers(below, at))}
    return ["roll" if at in rolls else cell for at, cell in enumerate(cells)]


def _misheaded_numbers(
    spec: TableSpec, cells: Sequence[str], below: Sequence[Record]
) -> int | None:
    roles = read_header(spec, cells)
    roll = roles.get("roll", roles.get("low"))
    held = {at: role for role, at in roles.items() if role != "weight" or not has_ranges(below, at)}
    places = [at for at in used(below) if at < len(cells) and held.get(at, "name") in _TEXTS]
    # An exported list has no numbers, so those under its `name` are names.
    if not spec.die and "name" in roles and meaning(spec, cells[roles["name"]]) == "name":
        places = [at for at in places if at != roles["name"]]
    ranged = (at for at in places if spec.drawn and has_ranges(below, at) and counts_up(below, at))
    if roll is not None and (holds_numbers(below, roll) or roll not in used(below)):
        counts = meaning(spec, cells[roll]) in COUNTERS and not has_ranges(below, roll)
        return next(ranged, None) if counts else None
    for at in places:
        leads = at == places[0] and at <= min(held, default=at)
        if (leads or held.get(at) == "name") and holds_numbers(below, at):
            # Under an unknown heading, they may be pages or ids.
            faces = faces_in(below, at)
            if at in held or any(low == 1 or low < high for low, high in faces):
                return at
    return next(ranged, None) if roll is None else None


def _is_prose(spec: TableSpec, cells: Sequence[str], below: Sequence[Record], spaced: bool) -> bool:
    """Whether a line with a heading's words in it is a title that a comma happened to split."""
    roles = read_header(spec, cells)
    if not roles or roles.keys() - {"roll", "name"}:
        return False
    if "name" in roles and holds_numbers(below, roles["name"]):
        corrected = read_header(spec, correct_header(spec, cells, below))
        if "name" not in corrected:
            return corrected.keys() == {"roll"}
    if "roll" in roles and holds_numbers(below, roles["roll"]) and (spaced or roles["roll"]):
        return False
    words = [cell for cell in cells if cell.strip()]
    prose = spaced or all(cell.startswith(" ") for cell in words[1:])
    return prose and is_title(spec, ", ".join(words))


def find_header(
    spec: TableSpec, records: Sequence[Record], spaced: bool = False
) -> tuple[int, int]:
    """Which of the first rows is most like a header, and how surely, from 0 (none is) to 3."""
    best, first_wide = (0, 0), True
    for at, (_, cells) in enumerate(records[:PREAMBLE]):
        if sum(1 for cell in cells if cell.strip()) < 2:
            continue
        if read_faces(cells[0]):
            break
        if _is_prose(spec, cells, records[at + 1 : SAMPLE], spaced):
            continue
        roles = read_header(spec, cells)
        # One known word could be chance, unless it is where a header would be.
        is_header = len(roles) > 1 or (first_wide and roles.keys() & _TEXTS)
        known = min(len(roles), 3) if is_header else 0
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
    # "Mutations, by Zak" and "Mutations (revised)" are judged by how they begin.
    start, *remark = re.split(r"[,;:] | - | \(", line, maxsplit=1)
    named = start == fold(spec.name) and start in endings
    if remark and (named or (remark[0].startswith("by ") and is_title(spec, start))):
        return True
    words = re.findall(r"[\w%]+", respelt(spec, line))
    rest = [word for word in words if not named_die(word)]
    if not rest or len(rest) > 6:
        return False
    with_die = len(rest) < len(words) and bool(read_header(spec, [" ".join(rest)]))
    return with_die or rest[-1] in endings or line.startswith(("table:", "table of"))
