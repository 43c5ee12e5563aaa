"""What happened, as typed facts that the ledger keeps and the replies put into words."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, ClassVar, NamedTuple, dataclass_transform

from pydantic import TypeAdapter

from bot.core.text import escape, signed
from bot.core.text.labels import label

_KINDS: dict[str, Any] = {}
TRACK_CELLS = 10


@dataclass_transform(frozen_default=True)
class Event:
    """A frozen dataclass of strings, numbers and tuples.

    The ledger stores its kind and its fields in order, so a released event keeps its kind and gains
    fields only at the end, with defaults. The kind is the class's name, unless it is declared.
    A system puts its own key first, as in `class Cast(Event, kind="acks.Cast")`. An event never
    names another character, since that one may be hidden, or erased later.
    """

    kind: ClassVar[str]
    # The line follows the character's name: "casts *Fireball*".
    leads: ClassVar[bool] = False
    # The line is a few words, joined with its neighbours after "New:".
    news: ClassVar[bool] = False
    # Not worth a digest when the campaign reports only events.
    quiet: ClassVar[bool] = False
    # Only `/history` shows it.
    unlisted: ClassVar[bool] = False
    # Kept in the GM's inbox until dismissed.
    tells_gm: ClassVar[bool] = False
    # A digest mentions the character's player.
    pings: ClassVar[bool] = False
    # The GMs must hear of it at once. Ask `System.is_grave`, which knows of more.
    grave: ClassVar[bool] = False
    # It describes only that day, so the digest of a long advance drops it.
    passing: ClassVar[bool] = False
    # The fields that hold keys, which `words` replaces with their labels.
    keyed: ClassVar[tuple[str, ...]] = ()
    # Its line, if that only fills in fields, as in "keeps *{name}*". Otherwise override `line`.
    wording: ClassVar[str]
    # The same for its `outcome`, if it has one.
    outcome_wording: ClassVar[str | None] = None

    def __init_subclass__(cls, kind: str | None = None) -> None:
        dataclass(frozen=True)(cls)
        cls.kind = kind or cls.__name__
        if _KINDS.setdefault(cls.kind, cls) is not cls:
            raise TypeError(f"two events are called {cls.kind}")

    def line(self) -> str:
        """The event in Markdown. Call `words`, which escapes every string field first."""
        return self.wording.format_map(vars(self))

    def outcome(self) -> str | None:
        """What the odds call this event, if it is an outcome that matters."""
        return self.outcome_wording and self.outcome_wording.format_map(vars(self))

    def stake(self) -> str:
        """For a cast's headline: what a card says that there is no more of, if it cost nothing."""
        return "corruption"

    def outcome_key(self) -> str | None:
        """What a forecast watches for. Override it, so that `outcome` can be reworded."""
        outcome = self.outcome()
        return outcome and outcome.lower()


class Told(NamedTuple):
    """An event and who may know of it."""

    event: Event
    secret: bool = False


def words(event: Event) -> str:
    shown = object.__new__(type(event))
    for name, value in vars(event).items():
        vars(shown)[name] = _escaped(label(value) if name in event.keyed else value)
    return shown.line()


def _escaped(value: object) -> object:
    if isinstance(value, tuple):
        return tuple(map(_escaped, value))
    return escape(value) if isinstance(value, str) else value


def pack(told: Told) -> list[Any]:
    """The ledger's form: secrecy, kind, then the fields, less trailing defaults."""
    values = list(vars(told.event).values())
    defaults = _defaults(told.event.kind)
    while values and values[-1] == defaults[len(values) - 1]:
        values.pop()
    return [int(told.secret), told.event.kind, *values]


def unpack(packed: Sequence[Any]) -> Told:
    """Read the ledger's form. Raises ValueError if it is damaged."""
    secret, kind, *values = packed
    if not isinstance(kind, str) or kind not in _KINDS:
        raise ValueError("an event of an unknown kind")
    names, adapter = _reader(kind)
    return Told(adapter.validate_python(dict(zip(names, values, strict=False))), bool(secret))


@cache
def _defaults(kind: str) -> tuple[object, ...]:
    return tuple(field.default for field in fields(_KINDS[kind]))


@cache
def _reader(kind: str) -> tuple[tuple[str, ...], TypeAdapter[Event]]:
    return tuple(field.name for field in fields(_KINDS[kind])), TypeAdapter(_KINDS[kind])


def track(score: int, end: int, name: str = "of") -> str:
    """A drawn track from 0 to `end`, scaled to fit a phone. No line breaks inside it."""
    cells = min(end, TRACK_CELLS)
    filled = min(cells, -(-score * cells // end))
    return f"{'▰' * filled}{'▱' * (cells - filled)} {name} {end}".replace(" ", "\N{NO-BREAK SPACE}")


class ScoreChanged(Event):
    label: str
    before: int
    after: int
    # Where the drawn track ends; 0 for no track.
    end: int = 0
    lost_to_cap: int = 0
    # What that end is.
    end_name: str = "of"

    def line(self) -> str:
        moved = f"{self.before} → " if self.before != self.after else "stays at "
        drawn = f" {track(self.after, self.end, self.end_name)}" if self.end > 0 else ""
        lost = f" ({self.lost_to_cap} lost to the cap)" if self.lost_to_cap else ""
        return f"{self.label} {moved}**{self.after}**{drawn}{lost}"


def crosses(event: Event, score: int) -> bool:
    """Whether it is the score's rising to that number or past it."""
    return isinstance(event, ScoreChanged) and event.before < score <= event.after


class PoolChanged(Event):
    label: str
    before: int
    after: int

    def line(self) -> str:
        return f"{self.label} {self.before} → **{self.after}** ({signed(self.after - self.before)})"


class MarkGained(Event):
    noun: str
    name: str
    description: str = ""
    effect: str = ""
    number: int = 0
    bonus: int = 0
    outcome_wording = "New {noun}"

    def line(self) -> str:
        number = f" ({self.number})" if self.number else ""
        named = f"New {self.noun}{number}: **{self.name}**{bonus_text(self.bonus)}"
        return named + row_text(self.description, self.effect)

    def outcome_key(self) -> str:
        return new_mark(self.noun)


def row_text(description: str, effect: str) -> str:
    """A table row's words, as a quotation to follow the line that names it."""
    text = " ".join(filter(None, [description, effect and f"*{effect}*"]))
    return f"\n> {text}" if text else ""


def bonus_text(bonus: int) -> str:
    """To follow the name of a mark or a condition."""
    return f", {signed(bonus)} to saves and checks" if bonus else ""


def new_mark(noun: str) -> str:
    """The key of gaining a mark of that kind."""
    return f"new {noun.lower()}"


class MarkLost(Event):
    noun: str
    name: str

    def line(self) -> str:
        return f"{self.noun.capitalize()} gone: *{self.name}*"

    def outcome(self) -> str:
        return f"Loses {'an' if self.noun.startswith(tuple('aeiou')) else 'a'} {self.noun}"


class ConditionGained(Event):
    name: str
    detail: str = ""
    bonus: int = 0

    def line(self) -> str:
        return f"Now **{self.name}** {self.detail}".rstrip() + bonus_text(self.bonus)

    def outcome(self) -> str:
        return self.name.capitalize()

    def outcome_key(self) -> str:
        return self.name.lower()


class ConditionEnded(Event):
    name: str
    wording = "No longer {name}"

    def outcome(self) -> str:
        return self.line()


class ConditionLapsed(Event):
    """A passing condition ran out by itself."""

    quiet = True
    name: str
    wording = "No longer {name}"


class EffectBegan(Event):
    news = True
    effect: str
    wording = "{effect}"


class EffectsEnded(Event):
    effects: tuple[str, ...]

    def line(self) -> str:
        return f"Ended: {' · '.join(self.effects)}"


class Dawned(Event):
    """Heads one day's events, where an entry holds several days."""

    quiet = True
    day: int
    wording = "__Day {day}__"
