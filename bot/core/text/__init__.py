"""Users' text: cleaning it, matching it, and showing it as plain text."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

from rapidfuzz import fuzz, process

from bot.core.errors import Refusal, Unclear
from bot.core.text.keyboards import COMMAS

NAME_LIMIT = 80
CHOICE_LIMIT = 100
TEXT_LIMIT = 500
# How many names a refusal offers.
OFFER_LIMIT = 10

_APOSTROPHE, _DASH = re.compile("[’‘‛ʼ`´′]"), re.compile("[‐‑‒–—―−]")
# Marks on Latin and Greek letters, Russian ё and stress, and Hebrew's and Arabic's vowels.
# Any other mark makes another letter.
_ACCENTS = re.compile(
    "(?<=[a-zα-ωеæø])[\u0300-\u036f]+|(?<=[аиоуыэюя])\u0301|[\u05b0-\u05bc\u05c1\u05c2\u064b-\u0652]"
)
_PLAIN_LETTERS = str.maketrans(
    {"ı": "i", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "æ": "ae", "œ": "oe", "þ": "th"}
    # Hawaiian's ʻokina, and the hiragana in which a katakana name is first typed.
    | {"ʻ": "'"}
    | {chr(kana): chr(kana + 0x60) for kana in range(0x3041, 0x3097)}
)
_INVISIBLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)
_MARKDOWN = re.compile(r"[\\*_~|`\[\]]|^(?:[#>]|[-+](?=[ #]))")
_COMMA = re.compile(f"[{COMMAS}]")
_LIST_NUMBER = re.compile(r"^(\d+)\. ")
# Mentions, timestamps, emoji, links and addresses have no escape: an invisible space breaks them.
_ACTIVE = re.compile(
    r"@(?=everyone|here|[!&]?\d)|<(?=[#/+]|[^\s<>]*[:@])|:(?=//)|(?i:discord(?:app)?(?=\.\w+/))"
)
# Each match of `_MARKDOWN`, `_LIST_NUMBER` and `_ACTIVE` needs one of these, which most text lacks.
_MAY_FORMAT = re.compile(r"[\\*_~|`\[\]@</]|^[-+#>\d]")
_UNSEEN = frozenset(("Cc", "Cf", "Mn", "Zs", "Zl", "Zp"))
# Unicode calls these letters, symbols or unassigned, and they are drawn as nothing.
_BLANK = re.compile(
    r"[\u115f\u1160\u2065\u2800\u3164\uffa0\ufff0-\ufffc\U0001d159\U000e0000-\U000e0fff]"
)


def clean(text: str) -> str:
    """As `one_line`, for what is typed: text of which nothing can be seen is empty."""
    unseen = all(unicodedata.category(c) in _UNSEEN or _BLANK.match(c) for c in text)
    return "" if unseen else one_line(text)


def one_line(text: str) -> str:
    """Put text on one line, in one Unicode form, without control characters.

    A joiner stays, since it may be part of an emoji. So do the unseen names that 1.0.0 stored.
    """
    words = _INVISIBLE.sub("", " ".join(text.split())).split()
    return unicodedata.normalize("NFC", " ".join(words))


@lru_cache(maxsize=16384)
def fold(text: str) -> str:
    """The form in which names are compared: case, Unicode form, apostrophes and dashes aside."""
    folded = unicodedata.normalize("NFKC", _as_on_a_keyboard(one_line(text))).casefold()
    # Either step can bring out more for the others to do.
    return one_line(_as_on_a_keyboard(unicodedata.normalize("NFKC", folded)))


@lru_cache(maxsize=16384)
def unaccented(text: str) -> str:
    """As `fold`, and accents aside. It only finds names: those that are stored go by `fold`."""
    letters = _ACCENTS.sub("", unicodedata.normalize("NFD", fold(text)))
    return unicodedata.normalize("NFC", letters).translate(_PLAIN_LETTERS)


def less_article(name: str) -> str:
    return re.sub(r"(?i)^(?:the|an?) ", "", name)


def begins(name: str, typed: str) -> bool:
    return unaccented(name).startswith(unaccented(typed))


def _as_on_a_keyboard(text: str) -> str:
    return _DASH.sub("-", _APOSTROPHE.sub("'", text))


@lru_cache(maxsize=16384)
def spell_key(name: str) -> str:
    """Fold a spell's name so that "Invisibility, Greater" is "Greater Invisibility"."""
    return " ".join(filter(None, (part.strip() for part in reversed(fold(name).split(",")))))


class _Naming(str):
    markdown: str


def naming(before: str, command: str, after: str = "") -> str:
    """Plain words that name a command. `escape` writes it as code, and so it becomes a mention."""
    words = _Naming(before + command + after)
    words.markdown = f"{escape(before)}`{command}`{escape(after)}"
    return words


def escape(text: str) -> str:
    """Make text show as typed: it cannot format a reply, link or mention."""
    if not _MAY_FORMAT.search(text):
        return text
    if isinstance(text, _Naming):
        return text.markdown
    # A template would be looked up at every call, though most text has no match.
    text = _MARKDOWN.sub(lambda sign: f"\\{sign[0]}", text)
    text = _LIST_NUMBER.sub(lambda number: f"{number[1]}\\. ", text)
    return _ACTIVE.sub(lambda start: f"{start[0]}\u200b", text)


def size(text: str) -> int:
    """Its length as Discord counts it, with an emoji as two."""
    return len(text.encode("utf-16-le")) // 2


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip("\\") + "…"


def quote(text: str) -> str:
    """Repeat what a user typed, safely and briefly."""
    return f"“{escape(clip(clean(text), NAME_LIMIT))}”"


def signed(number: int) -> str:
    return f"{number:+d}".replace("-", "−")


def minus(number: int) -> str:
    return str(number).replace("-", "−")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(words: Iterable[str], last: str = "or") -> str:
    *others, final = words
    return f"{', '.join(others)} {last} {final}" if others else final


def split_list(text: str) -> list[str]:
    """The items of a list typed with commas or semicolons."""
    return [item for part in _COMMA.split(text) if (item := clean(part))]


def split_unfinished(text: str) -> tuple[list[str], str]:
    """For autocomplete: the items of a list before its last comma, and what follows that."""
    *chosen, last = (part.strip() for part in _COMMA.split(text))
    return list(filter(None, chosen)), last


def numbers(text: str, what: str, low: int, high: int, most: int) -> tuple[int, ...]:
    """Read up to `most` whole numbers typed with spaces, commas or slashes between them."""
    words = re.findall(rf"[^\s{COMMAS}・/+]+", fold(text))
    if not 0 < len(words) <= most:
        raise Refusal(f"`{what}` takes 1 to {most} numbers, such as `2 1`.")
    for word in words:
        if not (word.isdecimal() and low <= int(word) <= high):
            raise Refusal(f"`{what}` takes whole numbers from {low} to {high}, not {quote(word)}.")
    return tuple(map(int, words))


def suggest(typed: str, names: Iterable[str], limit: int = 25) -> list[str]:
    """The names that fit what was typed: beginnings first, then the middle, then near misses."""
    wanted, folded = unaccented(typed), {name: unaccented(name) for name in names}
    found = [name for name, key in folded.items() if wanted in key]
    if found:
        found.sort(key=lambda name: not fold(name).startswith(fold(typed)))
        return sorted(found, key=lambda name: not folded[name].startswith(wanted))[:limit]
    near = process.extract(wanted, folded, scorer=fuzz.ratio, score_cutoff=65, limit=limit)
    return [name for _, _, name in near]


def resembling(typed: str, names: Iterable[str]) -> list[str]:
    """The names that are only a slip of the finger away, the nearest first."""
    near = process.extract(
        typed, list(names), scorer=fuzz.ratio, processor=unaccented, score_cutoff=75
    )
    return [name for name, _, _ in near]


def offered(name: str) -> str:
    """As much of a name as autocomplete can send. `match` finds the name again by this prefix."""
    return name[:CHOICE_LIMIT].rstrip()


def called(typed: str, names: Collection[str]) -> list[str]:
    """The name that was typed in full, or else those that differ from it only by accents."""
    exact = [name for name in names if fold(name) == fold(typed)][:1]
    return exact or [name for name in names if unaccented(name) == unaccented(typed)]


def with_accents(typed: str, names: Collection[str], what: str) -> str:
    """Where a name may be new: the known one that was typed without its accents, or else itself."""
    bare = fold(typed) == unaccented(typed) and fold(typed) not in map(fold, names)
    return match(typed, names, what) if bare and called(typed, names) else typed


def match(typed: str, names: Iterable[str], what: str, option: str = "") -> str:
    """The one name meant: a whole name, then a beginning, each as typed and then accents aside."""
    wanted, names = fold(typed), list(dict.fromkeys(names))

    def unclear(message: str, choices: list[str]) -> Unclear:
        return Unclear(message, typed, choices[:OFFER_LIMIT], option)

    found = called(typed, names)
    if found[1:]:
        raise unclear(f"{quote(typed)} could be {_some(found)}. Type its accents too.", found)
    found = found or [name for name in names if wanted and fold(name).startswith(wanted)]
    found = found or [name for name in names if wanted and begins(name, typed)]
    if len(found) == 1:
        return found[0]
    if found:
        raise unclear(f"{quote(typed)} could be {_some(found)}. Type more of the name.", found)
    candidates = suggest(typed, names) or names
    hint = f" Try {_some(candidates)}." if candidates else ""
    raise unclear(f"There is no {what} called {quote(typed)}.{hint}", candidates)


def _some(names: list[str]) -> str:
    shown = [f"**{escape(name)}**" for name in names[:OFFER_LIMIT]]
    return listing([*shown, f"{more} more"] if (more := len(names) - len(shown)) else shown)
