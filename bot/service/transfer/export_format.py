"""The campaign file. docs/export.md describes it, and a released format never changes.

Export and import both pass through these models, so they cannot disagree about a limit.
"""

from functools import lru_cache, partial
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, RootModel, ValidationError

from bot.core.formula.tree import VALUE_LIMIT
from bot.core.sheet import BONUS_LIMIT
from bot.core.text import NAME_LIMIT, clip, escape, one_line
from bot.rules.shared.corrections import ADJUST_LIMIT
from bot.rules.shared.upkeep import DAYS_LIMIT
from bot.service.ledger.limits import CHARACTERS_EVER, NUMBER_LIMIT, WHISPER_LENGTH, WHISPER_LIMIT
from bot.store.records import Kind
from bot.store.waiting.whispers import Answer

FORMAT = 2
# Also of tables' versions and of files of rules, since it takes an entry to make one.
ENTRY_LIMIT = 250_000
# Bytes, of what is read whole: one entry, or the parts that are `IN_USE` together.
PART_LIMIT = 32 * 2**20
IN_USE = ("characters", "state")
IN_PLAY_LIMIT = 1000
MEMBER_LIMIT = 10_000
TEXT_LIMIT = 10_000
# An event is only shown. It may hold any number that a formula can come to, and write out
# each of the 10,000 dice that one action may throw.
EVENT_NUMBER_LIMIT = VALUE_LIMIT
EVENT_TEXT_LIMIT = 200_000
_one_short_line = lru_cache(maxsize=1024)(one_line)


def _text(text: str, limit: int = TEXT_LIMIT) -> str:
    """On one line, since a line break would let the next line format a reply."""
    if len(text) > limit:
        raise ValueError(f"a text of over {limit:,} characters")
    return one_line(text) if len(text) > TEXT_LIMIT else _one_short_line(text)


def _tidied(limit: int, length: int, value: Any) -> Any:
    """Free-form JSON with its keys in order, its text clean and its numbers in range."""
    if isinstance(value, str):
        return _text(value, length)
    if isinstance(value, list):
        return [_tidied(limit, length, item) for item in value]
    if isinstance(value, dict):
        return {_text(key): _tidied(limit, length, value[key]) for key in sorted(value)}
    if value is not None and abs(value) > limit:
        raise ValueError(f"a number beyond {limit:,}")
    return value


def _with_changes(kind: Kind) -> Kind:
    if kind is Kind.FOUNDING:
        raise ValueError("a founding, which an import makes for itself")
    return kind


T = TypeVar("T")
# Unless told to stop, pydantic gathers every fault in a list.
Many = Annotated[list[T], Field(fail_fast=True)]
Text = Annotated[str, AfterValidator(_text)]
Name = Annotated[Text, Field(min_length=1, max_length=NAME_LIMIT)]
Count = Annotated[int, Field(ge=0, le=NUMBER_LIMIT)]
Moment = Annotated[int, Field(ge=0, le=2**37)]
Values = Annotated[dict[str, Any], AfterValidator(partial(_tidied, NUMBER_LIMIT, TEXT_LIMIT))]
_AS_EVENTS = AfterValidator(partial(_tidied, EVENT_NUMBER_LIMIT, EVENT_TEXT_LIMIT))
Packed = Annotated[list[Any], _AS_EVENTS]
# An amended cast's request keeps its rolls, which are events.
StoredRequest = Annotated[dict[str, Any], _AS_EVENTS]
Code = Annotated[str, Field(pattern=r"^[0-9A-Z]{1,12}$")]
EntryKind = Annotated[Kind, Field(strict=False), AfterValidator(_with_changes)]


class Part(BaseModel):
    model_config = ConfigDict(strict=True)


class MemberPart(Part):
    # Text, since JSON readers round numbers this large. None once the member is erased.
    user_id: Annotated[str, Field(pattern=r"^([1-9][0-9]{0,17}|[1-8][0-9]{18})$")] | None
    name: Annotated[Text, Field(max_length=100)]
    # The key of the character that their commands act on.
    active: Code | None = None


class CharacterPart(Part):
    key: Code
    name: Name
    # A place in `members`, from 1.
    player: int | None
    npc: bool
    hidden: bool
    score: Count
    pool: Count
    mutations: Many[Values]
    conditions: Many[Text]
    # The system's own fields, with each condition in full.
    sheet: Values


class DeletedPart(CharacterPart):
    # Its place in the order of creation, from 0.
    position: Count


class ChangePart(Part):
    character: Code | None = None
    events: Many[Packed] | None = None
    before: Values | None = None
    after: Values | None = None
    request: StoredRequest | None = None
    public: bool = False
    notice: bool = False
    reversal: bool = False
    undone_by: Code | None = None


class EntryPart(Part):
    code: Code
    kind: EntryKind
    at: Moment
    day: Count
    actor: int | None = None
    secret: bool = False
    roller: int | None = None
    changes: Annotated[Many[ChangePart], Field(min_length=1)]


class WhisperPart(Part):
    code: Code
    character: Code
    # A place in `members`, from 1: whoever it was whispered to.
    player: int
    at: Moment
    text: Annotated[Text, Field(min_length=1, max_length=WHISPER_LENGTH)]
    voice: Annotated[Text, Field(max_length=NAME_LIMIT)] = ""
    points: Annotated[int, Field(ge=-ADJUST_LIMIT, le=ADJUST_LIMIT)] = 0
    score_name: Annotated[Text, Field(max_length=NAME_LIMIT)] = ""
    bonus: Annotated[int, Field(ge=-BONUS_LIMIT, le=BONUS_LIMIT)] = 0
    days: Annotated[int, Field(ge=0, le=DAYS_LIMIT)] = 0
    answer: Annotated[Answer, Field(strict=False)] | None = None
    reply: Annotated[Text, Field(max_length=WHISPER_LENGTH)] = ""
    entry: Code | None = None
    notice: bool = False


class RowPart(Part):
    name: str
    description: str = ""
    effect: str = ""
    low: Count
    high: Count
    cells: Annotated[dict[str, str], AfterValidator(partial(_tidied, 0, TEXT_LIMIT))] = {}
    dice: str = ""
    then: Many[str] = []
    bonus: int = 0
    verbatim: bool = False


class TableParts(RootModel[Many[RowPart]]):
    model_config = ConfigDict(strict=True)


class EditPart(Part):
    at: Count
    drop: Count
    rows: Many[RowPart]


class EditedTable(Part):
    # With no `base`, the edits are of the bundled table, or of the one in the file `rules`.
    base: str | None = None
    rules: str | None = None
    edits: Many[EditPart]


class CampaignFile(Part):
    """All but its `tables` and its `ledger`, which are too large to hold and go one at a time."""

    format: Literal[1, 2]
    name: Name
    system: str
    day: Count
    characters: Annotated[Many[CharacterPart], Field(max_length=IN_PLAY_LIMIT)]
    deleted_characters: Annotated[Many[DeletedPart], Field(max_length=CHARACTERS_EVER)]
    members: Annotated[Many[MemberPart], Field(max_length=MEMBER_LIMIT)]
    # Settings, remembered names and tables in use, under the keys that the ledger uses.
    state: Values
    # The text of every file of house rules, by the hash that `state` and the ledger give.
    rules: Annotated[dict[str, str], Field(max_length=ENTRY_LIMIT, fail_fast=True)] = {}
    whispers: Annotated[Many[WhisperPart], Field(max_length=WHISPER_LIMIT)] = []


def fault_in(invalid: ValidationError) -> str:
    """Where the first fault is and what it is, in Markdown."""
    first = invalid.errors()[0]
    what = first["msg"].removeprefix("Value error, ").lower()
    return escape(clip(f"{'.'.join(map(str, first['loc']))} ({what})".lstrip(), 200))
