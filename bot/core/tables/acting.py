"""The columns `then` and `bonus`: read from cells, and written so that they read back."""

import re

from bot.core.sheet import BONUS_LIMIT
from bot.core.tables import AGAIN, Row, whole_number
from bot.core.text import NAME_LIMIT, fold, signed, spell_key, split_list
from bot.core.text.keyboards import with_plain_signs

COLUMNS = ("then", "bonus")
# In `then`, it keeps an import from filling the cell in.
NONE = "none"
BLANKS = frozenset({"-", "–", "—", "n/a", "na", NONE})
MOST_LEADS = 20

_TIMES = {"once": 1, "one": 1, "twice": 2, "two": 2, "thrice": 3, "three": 3, "four": 4, "five": 5}
_HERE = r"(?: (?:on|from) (?:this|the|the same) (?:table|chart|list))?"
_THIS = r"(?:this|that|these|(?:any |all )?(?:further|subsequent|more))(?: such)?"
_ROLL_AGAIN = re.compile(
    rf"(?P<re>re ?)?roll{_HERE}(?P<again> again)?"
    r"(?: (?P<often>once|twice|thrice|(?:one|two|three|four|five|[1-9])(?: more)? times?"
    r"|x ?[1-9]|[1-9] ?x))?"
    rf"(?P<more> more| again)?{_HERE}"
    # These add nothing to what `again` does.
    r"(?: (?:and )?(?:(?:tak|us|combin)(?:e|ing)|(?:apply|keep)(?:ing)?) (?:both|all|the results?)"
    r"(?: results| effects)?"
    rf"| (?:and |but )?(?:ignor(?:e|ing)|(?:re ?roll|disregard)(?:ing)?) {_THIS}"
    r"(?: (?:result|roll|row|entry)s?)?(?: of \d+(?: \d+)?)?"
    r"(?: if (?:it is |it comes up )?(?:rolled )?again| on (?:subsequent|further) rolls)?){0,2}"
)


def rerolls_in(text: str) -> int:
    """How many rolls a text such as "Roll twice" asks for, or 0 if it says anything else."""
    if len(text) > 150 or "roll" not in text.lower():
        return 0
    found = _ROLL_AGAIN.fullmatch(" ".join(re.findall(r"[^\W_]+|\+", fold(text.replace("×", "x")))))
    if not found or not any(found.group("re", "again", "often", "more")):
        return 0
    often = (found["often"] or "once").strip("x ").split()[0]
    return _TIMES.get(often) or int(often)


def implied_then(row: Row) -> tuple[str, ...]:
    """The `then` of a row that says no more than to roll again."""
    asked = [rerolls_in(text) for text in (row.name, row.description, row.effect) if text]
    return (AGAIN,) * max(asked) if asked and all(asked) else ()


def read_then(cell: str) -> tuple[str, ...]:
    """Raises ValueError, saying what the cell should hold."""
    names: list[str] = []
    for part in split_list(fold(cell)):
        if (name := spell_key(part)) and name not in BLANKS:
            names += [AGAIN] * rerolls_in(name) or [name]
    if len(names) > MOST_LEADS or any(len(name) > NAME_LIMIT for name in names):
        raise ValueError(
            f"up to {MOST_LEADS} names of tables, of up to {NAME_LIMIT} characters each and with "
            f"commas between them, as in `phobias, {AGAIN}`"
        )
    return tuple(names)


def read_bonus(cell: str) -> int:
    """Raises ValueError, saying what the cell should hold."""
    if not (text := with_plain_signs(fold(cell))) or text in BLANKS:
        return 0
    sign = -1 if text.startswith("-") else 1
    try:
        return sign * int(whole_number(0, BONUS_LIMIT)(re.sub(r"^[-+] ?(?=\d)", "", text)))
    except ValueError:
        wanted = f"a whole number from −{BONUS_LIMIT} to {BONUS_LIMIT}, such as `-2`"
        raise ValueError(wanted) from None


def written(row: Row) -> dict[str, str]:
    """The row's cells in these columns, without the empty ones."""
    then = ", ".join(row.then) or (NONE if implied_then(row) else "")
    return {k: cell for k, cell in (("then", then), ("bonus", str(row.bonus or ""))) if cell}


def in_words(row: Row) -> list[str]:
    """What the row does, in plain text."""
    bonus = [f"bonus {signed(row.bonus)}"] if row.bonus else []
    return [*bonus, f"then {', '.join(row.then)}"] if row.then else bonus
