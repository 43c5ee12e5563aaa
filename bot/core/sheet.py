"""What every character's sheet holds. Each system adds its own fields."""

from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field

SCORE_LIMIT = 10_000
# The most that any command accepts. A file of house rules may raise its own limit this far.
HIGHEST_SCORE = 1_000_000
BONUS_LIMIT = 100
BONUS_NAME_LIMIT = 40
BONUSES_HELD = 10
Count = Annotated[int, Field(ge=0, le=2**31 - 1)]
BonusValue = Annotated[int, Field(ge=-BONUS_LIMIT, le=BONUS_LIMIT)]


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
    bonus: BonusValue = 0

    @property
    def row_name(self) -> str:
        """What its table calls it, so that a renamed mark still counts as held."""
        return self.first_name or self.name


@dataclass(frozen=True, slots=True)
class Cause:
    """The being behind a condition, such as a possessor. It is as secret as the condition."""

    name: str = ""
    description: str = ""
    # Whatever the rules need to know of it, such as its Hit Dice.
    numbers: tuple[Count, ...] = ()
    # The campaign's day on which it came, if that is known.
    day: int | None = None


@dataclass(frozen=True, slots=True)
class Condition:
    name: str
    # Words that follow the name, as in "possessed" + "by the Lamplighter".
    detail: str = ""
    # The last day on which it holds; None until something ends it.
    until: int | None = None
    secret: bool = False
    bonus: BonusValue = 0
    cause: Cause | None = None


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


@dataclass(frozen=True, slots=True)
class Bonus:
    """A standing bonus, or penalty, to a character's saves and checks."""

    name: Annotated[str, Field(min_length=1, max_length=BONUS_NAME_LIMIT)]
    value: BonusValue
    # The last day on which it holds; None until it is cleared.
    until: int | None = None


class Sheet(BaseModel):
    """Every field's value is immutable, so a shallow copy is a full one and sheets can be hashed.

    Only values that differ from their defaults are stored, so a released default never changes.
    Days are kept as "on day N", never as counters, so that a quiet dawn changes nothing.
    """

    model_config = ConfigDict(extra="ignore")
    # Fields that a dawn may change while a cast waits for its dice, without making it stale.
    postponed: ClassVar[tuple[str, ...]] = ()

    score: Count = 0
    pool: Count = 0
    marks: tuple[Mark, ...] = ()
    conditions: tuple[Condition, ...] = ()
    decisions: tuple[Decision, ...] = ()
    # Unlisted spells cast in secret, which the campaign's own list would give away.
    secret_spells: tuple[Spell, ...] = ()
    # Dawns that the character sat out. Their own day is the campaign's less this.
    lag: int = 0
    # Unlisted spells cast in the open, at this character's own level for each.
    own_spells: tuple[Spell, ...] = ()
    standing_bonuses: Annotated[tuple[Bonus, ...], Field(max_length=BONUSES_HELD)] = ()

    def condition(self, name: str) -> Condition | None:
        for condition in self.conditions:
            if condition.name == name:
                return condition
        return None

    def has(self, name: str) -> bool:
        return bool(self.conditions) and self.condition(name) is not None

    @property
    def bonuses(self) -> list[tuple[str, int]]:
        """All that is added to saves and checks, by name. The arithmetic shows no secret."""
        return [
            *((bonus.name, bonus.value) for bonus in self.standing_bonuses),
            *((mark.name, mark.bonus) for mark in self.marks if mark.bonus),
            *((c.name, c.bonus) for c in self.conditions if c.bonus and not c.secret),
        ]

    @property
    def in_play(self) -> bool:
        return not (self.conditions and (self.has("dead") or self.has("retired")))

    def redacted(self, *, raw: bool = False) -> Self:
        """What a player may know of the sheet. It may be the same object, so only read it.

        An item of a tuple field declares itself a secret with a true `secret` attribute. A secret
        cast still weighs on the rules, as a spent slot does, so such items stay for the rules to
        describe without naming them. `raw` is for fields that are handed over as they are, and
        takes those out too. A sheet with any other kind of secret extends this method.
        """
        if not (raw or self.secret_spells or any(held.secret for held in self.conditions)):
            return self
        kept: dict[str, tuple[Any, ...]] = {
            name: tuple(item for item in items if not getattr(item, "secret", False))
            for name, items in vars(self).items()
            if name == "conditions" or (raw and isinstance(items, tuple))
        }
        kept["secret_spells"] = tuple(s for s in self.secret_spells if not (raw or s.gm_only))
        same = all(len(items) == len(getattr(self, name)) for name, items in kept.items())
        return self if same else self.model_copy(update=kept)

    def stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)
