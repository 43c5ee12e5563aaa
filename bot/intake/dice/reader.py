"""Reading the `dice` option: faces, totals and other bots' pasted rolls."""

import re
from collections.abc import Iterator

from bot.core.errors import Refusal
from bot.core.rolls.typed import TOTAL, PastedFace, Summand, TypedDice
from bot.core.text import fold
from bot.core.text.keyboards import COMMAS, with_plain_signs
from bot.intake.dice.pasted import split_pasted

TYPED_LIMIT = 4000
# Notation such as "2d20kh1" is one token, so that no number in it is taken for a face. `k` and `t`
# are no dice here, since Genesys counts with them: `2k1p`.
_TOKEN = re.compile(
    r"total[ :=]{0,3}(?:of |is )?\+?(?P<total>-?\d{1,9})(?![.\w]\w|\w)"
    r"|(?P<before>-?\d{1,9}) (?:in )?total\b(?![ :=]*(?:of |is )?[-+]?\d)"
    r"|\d{0,9}[dwдк][\d%]\w*|-?\d+(?:\.\d+)?|[^\W\d]+"
    rf"|[^\w\s{COMMAS}・。/+&.()\[\]「」【】\"']+"
)
_FILLERS = ("and", "then", "nat", "natural", "rolled", "!")


def read_dice(text: str | None) -> TypedDice:
    if not text:
        return TypedDice()
    if len(text) > TYPED_LIMIT or len(fold(text)) > TYPED_LIMIT:
        raise Refusal(f"`dice` takes at most {TYPED_LIMIT:,} characters.")
    parts = split_pasted(with_plain_signs(fold(text)))
    typed = TypedDice(tuple(token for part in parts for token in _tokens(part)))
    typed.refuse_bonus()
    return typed


def _tokens(text: str) -> Iterator[str]:
    if isinstance(text, PastedFace):
        yield text
        return
    for found in _TOKEN.finditer(text):
        if total := found["total"] or found["before"]:
            yield TOTAL + total
        elif found[0].isdecimal() and text[: found.start()].rstrip().endswith("+"):
            yield Summand(found[0])
        elif found[0] not in _FILLERS:
            yield found[0]
