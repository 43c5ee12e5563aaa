"""Reading a campaign file, and refusing it whole unless every part of it can be played."""

import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from bot.core.errors import Refusal
from bot.core.events import unpack
from bot.core.options import Options, checked
from bot.core.sheet import Count, Spell
from bot.core.system import System
from bot.core.table_editing import check_table
from bot.core.text import clean, clip, escape, fold
from bot.core.world import World
from bot.rules import SYSTEMS
from bot.service.caller import Request
from bot.service.characters import CHARACTER_LIMIT
from bot.service.draft import IDENTITY, patched, with_sheet
from bot.service.export_format import FORMAT, CampaignFile, ChangePart, CharacterPart, Name, Part
from bot.service.exporting import LOCAL_KEYS
from bot.service.play import find_action
from bot.service.results import open_decisions
from bot.service.settings import parse_value
from bot.service.worlds import defaults_of, settings_of, table_from
from bot.store.records import Character, Fields

FILE_LIMIT = 25 * 2**20
UNPACKED_LIMIT = 100 * 2**20
TOO_LARGE = "A campaign file may be at most 25 MiB, or 100 MiB once unpacked."
_CURE = "Nothing was imported. Use a file from `/campaign export`, as it was sent."
_COUNT: TypeAdapter[int] = TypeAdapter(Count, config={"strict": True})
_SPELL = TypeAdapter(Spell)


class _Identity(Part):
    name: Name
    owner: int | None = None
    npc: bool = False
    hidden: bool = False
    deleted: bool = False


def read_campaign(data: bytes) -> CampaignFile:
    document = _parse(data)
    version = document.get("format") if isinstance(document, dict) else None
    if not isinstance(version, int):
        raise Refusal(f"That is not a campaign file: it has no `format`. {_CURE}")
    if version > FORMAT:
        raise Refusal(
            f"That file is of format {version}, from a newer release, and this one reads up to "
            f"{FORMAT}. Nothing was imported. Ask whoever hosts the bot to upgrade it."
        )
    with _checking("its layout"):
        file = CampaignFile.model_validate(document)
        _require(b"\\u0000" not in to_json(document).replace(b"\\\\", b""), "a NUL character")
        _require(file.system in SYSTEMS, "an unknown system")
        users = [member.user_id for member in file.members if member.user_id]
        _require(_distinct(map(int, users)), "a member listed twice")
    _Checker(file).check()
    return file


def _parse(data: bytes) -> Any:
    if len(data) > FILE_LIMIT:
        raise Refusal(TOO_LARGE)
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(UNPACKED_LIMIT + 1)
        if len(data) > UNPACKED_LIMIT:
            raise Refusal(TOO_LARGE)
        return from_json(data.decode("utf-8-sig"), allow_inf_nan=False)
    except UnicodeDecodeError:
        raise Refusal(f"That file is not UTF-8 text. {_CURE}") from None
    except (ValueError, OSError, EOFError, zlib.error) as error:
        cause = escape(clip(str(error), 120))
        raise Refusal(f"That file is damaged or cut short ({cause}). {_CURE}") from None


def fields_of(part: CharacterPart, system: System[Any], *, deleted: bool) -> Fields:
    """The listed `conditions` decide, so that a file can be corrected by hand."""
    full = {condition["name"]: condition for condition in part.sheet.get("conditions", ())}
    sheet = system.sheet.model_validate(
        part.sheet
        | {"score": part.score, "pool": part.pool, "marks": part.mutations}
        | {"conditions": [full.get(name, {"name": name}) for name in part.conditions]}
    )
    values = (clean(part.name), part.player, part.npc, part.hidden, deleted)
    return with_sheet({k: v for k, v in zip(IDENTITY, values, strict=True) if v}, sheet)


@contextmanager
def _checking(where: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, Refusal) as error:
        cause = str(error) if isinstance(error, Refusal) else escape(clip(_cause(error), 200))
        raise Refusal(f"That file is damaged in {where}: {cause.rstrip('.')}. {_CURE}") from None


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))} ({first['msg'].lower()})"
    return str(error) if type(error) is ValueError else "something missing or of the wrong kind"


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def _distinct(values: Iterable[object]) -> bool:
    listed = list(values)
    return len(set(listed)) == len(listed)


class _Checker:
    """Walks the ledger backwards, so that every state that an undo could restore is checked."""

    def __init__(self, file: CampaignFile) -> None:
        self.file, self.system = file, SYSTEMS[file.system]
        self.codes = {entry.code for entry in file.ledger}
        self.sheets: dict[str, Fields] = {}
        self.fit: set[tuple[str, str]] = set()
        self.world = World(
            file.state | {"day": file.day}, defaults_of(self.system), self.system.bundled
        )

    def check(self) -> None:
        file = self.file
        with _checking("its settings and tables"):
            self._state(file.state)
            _require(clean(file.name), "a blank name")
        for part in (*file.characters, *file.deleted_characters):
            with _checking(f"the character {escape(clean(part.name))}"):
                _require(part.key not in self.sheets, "a key used twice")
                deleted = type(part) is not CharacterPart
                self.sheets[part.key] = fields_of(part, self.system, deleted=deleted)
                self._sheet(self.sheets[part.key])
        with _checking("its characters"):
            _require(_distinct((c.hidden, fold(c.name)) for c in file.characters), "a name twice")
            _require(len(file.characters) <= 2 * CHARACTER_LIMIT, "too many")
        with _checking("its ledger"):
            _require(len(self.codes) == len(file.ledger), "an entry's code used twice")
        for entry in reversed(file.ledger):
            with _checking(f"entry `{entry.code}`"):
                self._member(entry.actor)
                for change in reversed(entry.changes):
                    self._change(change)

    def _member(self, place: int | None) -> None:
        _require(place is None or 1 <= place <= len(self.file.members), "an unknown member")

    def _sheet(self, fields: Fields) -> None:
        self._member(_Identity.model_validate(fields).owner)
        sheet = self.system.sheet.model_validate(fields)
        open_decisions(self.system, Character(0, "", fields))
        for describe in (self.system.figures, self.system.effects, self.system.due):
            describe(sheet, self.world)

    def _state(self, state: Fields) -> None:
        for key, value in state.items():
            kind, _, name = key.partition(":")
            if value is None or key in LOCAL_KEYS:
                continue
            _require(kind in ("day", "tally", "set", "table", "fact"), "an unknown kind of state")
            if kind in ("day", "tally"):
                _COUNT.validate_python(value)
            elif kind == "set":
                setting = settings_of(self.system)[name]
                _require(parse_value(setting, value) == value, f"the setting {name}")
            elif kind == "table":
                self._table(name, value)
            elif name.startswith("spell:"):
                _SPELL.validate_python(dict(zip(("name", "level", "note"), value, strict=True)))

    def _table(self, name: str, copy: str) -> None:
        spec = self.system.spec(name)
        _require(spec and copy in self.file.tables, "a table that is missing or unknown")
        if spec and (name, copy) not in self.fit:
            rows = [row.model_dump() for row in self.file.tables[copy]]
            check_table(spec, table_from(name, rows))
            self.fit.add((name, copy))

    def _change(self, change: ChangePart) -> None:
        before, after = change.before or {}, change.after or {}
        _require(before.keys() == after.keys(), "a change with no matching before and after")
        _require(change.undone_by in self.codes or not change.undone_by, "an unknown undo")
        for packed in change.events or ():
            unpack(packed).event.line()
        if change.request:
            request = Request.model_validate(change.request)
            _require(request.op == "act" and request.key == change.character, "a wrong request")
            options: type[Options] = find_action(self.system, request.action).options
            checked(options, request.options)
            for packed in request.kept:
                unpack(packed)
        if change.character is None:
            self._state(before)
            self._state(after)
            return
        _require(change.character in self.sheets, "an unknown character")
        if after:
            self._sheet(patched(self.sheets[change.character], after))
            self.sheets[change.character] = patched(self.sheets[change.character], before)
            self._sheet(self.sheets[change.character])
