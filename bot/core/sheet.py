"""What every character's sheet holds. Each system adds its own fields."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

SCORE_LIMIT = 10_000
Count = Annotated[int, Field(ge=0, le=2**31 - 1)]


@dataclass(frozen=True, slots=True)
class Mark:
    """A lasting mark, insanity or affliction, with the text that it had when it was gained."""

    name: str
    description: str = ""
    effect: str = ""
    # The table or the kind of thing that it came from, and the number rolled for it.
    source: str = ""
    number: Count = 0
    # The score with which it came, where a system takes it away below that score.
    tier: Count = 0
    # The name that it came with, once it has been given another.
    first_name: str = ""

    @property
    def row_name(self) -> str:
        """What its table calls it, so that a renamed mark still counts as held."""
        return self.first_name or self.name


@dataclass(frozen=True, slots=True)
class Condition:
    name: str
    # Reads on from the name: "by the Lamplighter".
    detail: str = ""
    # The last day on which it holds; None until something ends it.
    until: int | None = None
    secret: bool = False


@dataclass(frozen=True, slots=True)
class Decision:
    """A question left open after an action. It lives on the sheet, so undo and export carry it."""

    kind: str
    subject: str = ""
    number: Count = 0
    day: int = 0


@dataclass(frozen=True, slots=True)
class Spell:
    name: str
    level: int
    # Whatever else a system remembers of a spell, such as its colour.
    note: str = ""
    # The secret of a GM or a former player, so the character's player is not offered it.
    gm_only: bool = field(default=False, compare=False)


class Sheet(BaseModel):
    """Every field's value is immutable, so a shallow copy is a full one and sheets can be hashed.

    Only values that differ from their defaults are stored, so a released default never changes.
    Days are kept as "on day N", never as counters, so that a quiet dawn changes nothing.
    """

    model_config = ConfigDict(extra="ignore")

    score: Count = 0
    pool: Count = 0
    marks: tuple[Mark, ...] = ()
    conditions: tuple[Condition, ...] = ()
    decisions: tuple[Decision, ...] = ()
    # Unlisted spells cast in secret, which the campaign's own list would give away.
    secret_spells: tuple[Spell, ...] = ()
    # Dawns that the character sat out. Their own day is the campaign's less this.
    lag: int = 0

    def condition(self, name: str) -> Condition | None:
        for condition in self.conditions:
            if condition.name == name:
                return condition
        return None

    def has(self, name: str) -> bool:
        return self.condition(name) is not None

    @property
    def in_play(self) -> bool:
        return not (self.conditions and (self.has("dead") or self.has("retired")))

    def stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)
