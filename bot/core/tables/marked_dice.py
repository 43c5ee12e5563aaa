"""Dice in a row's text. Marked ones, as in `[[1d4]]`, are rolled when the row is drawn."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from bot.core.errors import Refusal
from bot.core.formula import Formula, read_formula
from bot.core.formula.rolling import throw
from bot.core.formula.tree import DICE, walk
from bot.core.text import clean
from bot.core.text.keyboards import UNSPACED, with_d_among_words

# Markings, and their dice in all, in one name, description or effect. Any more stay as text.
MOST_MARKED = 10
MOST_DICE = 100
MOST_OFFERED = 3
_LONGEST = 40
_MARKED = re.compile(
    # Roll20's and Foundry's, which may have a command, [a note] and {a label}.
    r"\[\[(?:/[a-z]+ )?((?:[^\[\]]|\[[^\[\]]*\])*)\]\](?:\{[^{}]*\})?"
    # 5etools's and Obsidian's, which may have options after a bar.
    r"|\{@dice ([^{}|]*+)[^{}]*\}|`dice: ?([^`|]*+)[^`]*`",
    re.IGNORECASE,
)
_SIDES = re.compile(r"[\d%％]")
_NOTES = re.compile(r"\[[^\[\]]*\]|#.*")
# Tells `[[1d4 + @level]]` from a link, such as `[[Goblins]]`.
_HAS_DIE = re.compile(r"(?<![^\W\d])d[\d%(f](?![a-z]{4})", re.IGNORECASE)
_ARITHMETIC = DICE | {"+", "-", "*", "/", "neg", "min", "max"}
_DIE = r"(?:[1-9][0-9]?)?d(?:1000|[1-9][0-9]{1,2}|[2-9]|%)"
_NUMBER = r"[0-9]{1,3}(?:,[0-9]{3}|[0-9]{0,3})(?![.,][0-9]|%)"
# A letter or digit, unless its script puts no space around dice.
_SPACED = rf"[^\W{UNSPACED}]"
# A sign has a space on both sides or neither, since the +2 of "1d6 +2 to saves" is not the die's.
_PLAIN = re.compile(
    rf"(?<!{_SPACED}){_DIE}(?:(?:[-+−×x*]| [+−×x*] )(?:{_DIE}|{_NUMBER})){{0,2}}(?!{_SPACED})",
    re.IGNORECASE,
)


def may_have_dice(*texts: str) -> bool:
    """False for most rows, which are then spared the slower searches."""
    return any(map(_SIDES.search, texts))


def replace_marked(text: str, replacement: Callable[[Formula], str]) -> str:
    """The text with each marking that can be rolled replaced, from left to right."""
    replaced = thrown = 0

    def one(marking: re.Match[str]) -> str:
        nonlocal replaced, thrown
        if replaced == MOST_MARKED or not (dice := _rollable(marking)):
            return marking[0]
        if (more := len(throw(dice.tree, lambda sides: 1).faces)) > MOST_DICE - thrown:
            return marking[0]
        replaced, thrown = replaced + 1, thrown + more
        return replacement(dice)

    return _MARKED.sub(one, text)


def normalise(text: str) -> str:
    """The text with each marking that can be rolled written as `[[1d4]]`."""
    return replace_marked(text, lambda dice: f"[[{dice.text}]]")


def unrollable(text: str) -> list[str]:
    """The marked dice that will stay as text, as they are written."""
    left = _MARKED.finditer(replace_marked(text, lambda dice: " "))
    return [marking[0] for marking in left if _has_die(_inside(marking))]


def plain_dice(*texts: str) -> list[str]:
    """The first few different dice that are not marked, as `/roll` takes them."""
    unmarked = filter(may_have_dice, (_MARKED.sub(" … ", text) for text in texts))
    found = (dice for text in unmarked for dice in _PLAIN.findall(with_d_among_words(text)))
    spelt = (dice.lower().replace(",", "").replace("x", "×").replace("−", "-") for dice in found)
    return list(dict.fromkeys(spelt))[:MOST_OFFERED]


def _inside(marking: re.Match[str]) -> str:
    return _NOTES.sub("", "".join(marking.groups(""))).strip()


def _has_die(inside: str) -> bool:
    return bool(_HAS_DIE.search(with_d_among_words(inside)))


def _rollable(marking: re.Match[str]) -> Formula | None:
    return _fixed_dice(inside) if len(inside := _inside(marking)) <= _LONGEST else None


@lru_cache(maxsize=1024)
def _fixed_dice(inside: str) -> Formula | None:
    """Only fixed dice and arithmetic, so that rolling them can never be refused."""
    if not _has_die(inside):
        return None
    try:
        dice = read_formula(with_d_among_words(inside))
        for term in walk(dice.tree):
            sized_by_dice = term.op in DICE and not all(isinstance(n, int) for n in term.args)
            if term.op not in _ARITHMETIC or sized_by_dice:
                return None
        throw(dice.tree, lambda sides: sides)
    except Refusal:
        return None
    return replace(dice, text=clean(inside)) if dice.has_dice else None
