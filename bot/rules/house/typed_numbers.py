"""Names and numbers as people type them: `will=3`, `Fort +2, Con 12`, `luck: 4`."""

import re
from collections.abc import Collection

from bot.core.errors import Refusal, Unclear
from bot.core.formula import read_formula
from bot.core.formula.tree import NUMBER_LIMIT, Node
from bot.core.text import OFFER_LIMIT, fold, listing, quote, suggest, unaccented
from bot.core.text.keyboards import COMMAS, with_counted_d, with_lone_d, with_plain_signs

_NUMBER = r"(?P<number>[-+]? ?(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+))(?![0-9]|\.[0-9])"
_BETWEEN = re.compile(rf"(?:[ {COMMAS}/|.。&\"“”]|and(?= ))*")
_WORDS = r"[^\W\d]+(?:[ _'-](?!d[0-9%])[^\W\d]+)*"
_HANDFUL = r"[0-9]*d(?:[0-9]+|%)(?:k[hl][0-9]*)?"
_ADDED = rf"(?: ?[-+*×] ?(?:{_HANDFUL}|[0-9]+))*"
_DICE = rf"(?P<dice>[-+]?(?:[0-9]+ ?[-+] ?)?{_HANDFUL}{_ADDED})(?![0-9]|\.[0-9])"


def read_numbers(
    typed: str, known: Collection[str], kind: str, option: str, also: Collection[str] = ()
) -> dict[str, int]:
    """By the names in `known`, each of which is a `kind`. `option` is where they were typed.

    The names in `also` are accepted too, but must be typed in full.
    """
    values = _read(typed, known, kind, option, also, _NUMBER)
    return {name: value for name, value in values.items() if isinstance(value, int)}


def read_inputs(typed: str, known: Collection[str]) -> dict[str, Node]:
    """Each is a number or dice."""
    return _read(typed, known, "input", "with", (), f"(?:{_DICE}|{_NUMBER})") if typed else {}


def _read(
    typed: str, known: Collection[str], kind: str, option: str, also: Collection[str], value: str
) -> dict[str, Node]:
    names = [*known, *also]
    text = with_counted_d(with_plain_signs(fold(typed)))
    # In `stats`, the `w3` of `w3, f2` is short for Will 3.
    text = text if value == _NUMBER else with_lone_d(text, names)
    if not text:
        return {}
    if not names:
        raise Refusal(f"These rules have no {kind}s. Leave `{option}` out.")
    if len(known) == 1 and re.fullmatch(value, text):
        text = f"{next(iter(known))} {text}"
    # A name may end in a digit, so those that are known are tried first.
    spelt = (re.escape(name).replace("_", "[ _-]?") for name in sorted(names, key=len)[::-1])
    name = rf"(?P<name>(?:{'|'.join(spelt)})(?![^\W\d])|{_WORDS})"
    leads = text[0] in "+-0123456789" or re.match(rf"{value} {name}", text)
    pair = re.compile(rf"{value} ?{name}" if leads else rf"{name} ?[:=]? ?{value}")
    values: dict[str, Node] = {}
    at = _skip(text, 0)
    while at < len(text):
        if not (found := pair.match(text, at)):
            example = ", ".join(f"{one}=3" for one in names[:2])
            wanted = "a whole number" if value == _NUMBER else "a whole number or dice"
            raise Refusal(
                f"I cannot read {quote(text[at:])} in `{option}`. Give each name {wanted}, "
                f"as in `{example}`."
            )
        meant = _meant(found["name"], known, kind, also)
        given = _value(meant, found)
        if values.setdefault(meant, given) != given:
            raise Refusal(f"`{meant}` is given twice in `{option}`. Give it once.")
        at = _skip(text, found.end())
    return values


def _value(name: str, found: re.Match[str]) -> Node:
    if found["number"] is None:
        return read_formula(found["dice"]).tree
    digits = re.sub("[ ,]", "", found["number"])
    if len(digits) > 9 or abs(int(digits)) > NUMBER_LIMIT:
        raise Refusal(f"`{name}` must be within a million of 0.")
    return int(digits)


def _skip(text: str, at: int) -> int:
    between = _BETWEEN.match(text, at)
    return between.end() if between else at


def _meant(typed: str, known: Collection[str], kind: str, also: Collection[str]) -> str:
    """An exact name, or the beginning of only one."""
    wanted = re.sub("[ _-]", "", unaccented(typed))
    bare = {name: unaccented(name).replace("_", "") for name in (*known, *also)}
    found = [typed] if typed in bare else [name for name in bare if bare[name] == wanted]
    found = found or [name for name in known if bare[name].startswith(wanted)]
    if len(found) == 1:
        return found[0]
    near = found or suggest(typed, bare) or list(bare)
    others, choices = listing(f"`{name}`" for name in near), near[:OFFER_LIMIT]
    if found:
        raise Unclear(f"{quote(typed)} could be {others}. Type more of the name.", typed, choices)
    raise Unclear(
        f"These rules have no {kind} called {quote(typed)}. Try {others}.", typed, choices
    )
