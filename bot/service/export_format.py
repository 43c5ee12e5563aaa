"""The campaign file. docs/export.md describes it, and a released format never changes."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from bot.core.sheet import Count
from bot.core.text import NAME_LIMIT

FORMAT = 1
Name = Annotated[str, Field(min_length=1, max_length=NAME_LIMIT)]
Code = Annotated[str, Field(pattern=r"^[0-9A-Z]{1,12}$")]
Kind = Literal[
    "create", "edit", "cast", "action", "correction", "decision", "dawn", "advance",
    "undo", "redo", "amend", "reveal", "setting", "table",
]  # fmt: skip


class Part(BaseModel):
    model_config = ConfigDict(strict=True)


class MemberPart(Part):
    # Text, since JSON readers round numbers this large. None once the member is erased.
    user_id: Annotated[str, Field(pattern=r"^[1-8]?[0-9]{1,18}$")] | None
    name: Annotated[str, Field(max_length=100)]


class CharacterPart(Part):
    key: Code
    name: Name
    # A place in `members`, from 1.
    player: int | None
    npc: bool
    hidden: bool
    score: Count
    pool: Count
    mutations: list[dict[str, Any]]
    conditions: list[str]
    # The system's own fields, with each condition in full.
    sheet: dict[str, Any]


class DeletedPart(CharacterPart):
    # Its place in the order of creation, from 0.
    position: Count


class ChangePart(Part):
    character: Code | None = None
    events: list[list[Any]] | None = None
    before: dict[str, Any] | None = None
    after: dict[str, Any] | None = None
    request: dict[str, Any] | None = None
    public: bool = False
    notice: bool = False
    reversal: bool = False
    undone_by: Code | None = None


class EntryPart(Part):
    code: Code
    kind: Kind
    at: Annotated[int, Field(ge=0, le=2**37)]
    day: Count
    actor: int | None = None
    secret: bool = False
    changes: Annotated[list[ChangePart], Field(min_length=1)]


class RowPart(Part):
    name: str
    description: str = ""
    effect: str = ""
    low: int
    high: int
    cells: dict[str, str] = {}


class CampaignFile(Part):
    format: Literal[1]
    name: Name
    system: str
    day: Count
    characters: list[CharacterPart]
    deleted_characters: list[DeletedPart]
    members: list[MemberPart]
    # Settings, remembered names and tables in use, under the keys that the ledger uses.
    state: dict[str, Any]
    # Every table that the campaign has had, by the hash that `state` and the ledger give.
    tables: dict[str, list[RowPart]]
    ledger: list[EntryPart]
