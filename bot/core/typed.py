"""Faces that were rolled at the table and typed in."""

import re
from dataclasses import dataclass

from bot.core.errors import Refusal
from bot.core.text import fold, quote

TYPED_LIMIT = 4000


@dataclass
class TypedDice:
    """Words and numbers, used from the front. A roll with its own notation reads `rest`."""

    tokens: tuple[str, ...] = ()
    used: int = 0

    @classmethod
    def parse(cls, text: str | None) -> "TypedDice":
        if text and (len(text) > TYPED_LIMIT or len(fold(text)) > TYPED_LIMIT):
            raise Refusal(f"`dice` takes at most {TYPED_LIMIT:,} characters.")
        tokens = re.findall(r"-?\d+(?:\.\d+)?|[^\W\d]+|[^\w\s,;/+&.()\[\]\"']+", fold(text or ""))
        return cls(tuple(token for token in tokens if token not in ("and", "then")))

    @property
    def rest(self) -> tuple[str, ...]:
        return self.tokens[self.used :]

    def skip(self, count: int) -> None:
        self.used += count

    def face(self, sides: int, roll: str) -> int | None:
        """The next face, or None when none is left. Refuses one that the die cannot show."""
        if self.used == len(self.tokens):
            return None
        token = self.tokens[self.used]
        # Percentile dice show 100 as 00, and a d10 shows 10 as 0.
        face = int(token) if token.isdecimal() else 0
        if (sides, token) in ((100, "00"), (10, "0")):
            face = sides
        if not 1 <= face <= sides:
            raise Refusal(
                f"{quote(token)} is not a face of the d{sides} for {roll}. "
                f"Type the natural roll, from 1 to {sides}, without bonuses."
            )
        self.used += 1
        return face
