"""Autocomplete. Each finder suggests only what its caller may know of."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any, TypeVar

from bot.core.dials import DEFAULT, Dial
from bot.core.errors import Refusal
from bot.core.options import Suggester
from bot.core.spellbook import Known
from bot.core.spellbook.names import completions, loose_key
from bot.core.spells import spells_for, suggest_spells
from bot.core.text import (
    CHOICE_LIMIT,
    begins,
    called,
    clip,
    fold,
    offered,
    split_unfinished,
    suggest,
    unaccented,
)
from bot.intake.zones import suggest_zones
from bot.service.access.caller import Caller
from bot.service.access.campaign_world import settings_of
from bot.service.access.seat import About, Seat, reading
from bot.service.access.viewer import EVERYONE
from bot.service.ledger.summaries import summary
from bot.service.manage import campaigns
from bot.service.manage.characters import optional_fields
from bot.service.manage.deleting import deleted_by_label
from bot.service.manage.settings import find_setting
from bot.service.play.recent import recent_spells
from bot.service.play.several import ALL
from bot.store.engine import Database
from bot.store.records import CAST_KINDS, Character, Entry
from bot.workers.turns import turn

T = TypeVar("T")
# Labels by value.
Suggestions = Mapping[str, str]
# From what has been typed, and the command's other options so far.
Finder = Callable[[Database, Caller, str, Mapping[str, Any]], Awaitable[Suggestions]]
Lister = Callable[[Seat, str, Mapping[str, Any]], Iterable[str] | Suggestions]


async def _aside(caller: Caller, search: Callable[..., T], *arguments: Any) -> T:
    """A list may have 10,000 rows and every key asks again, so servers take turns at one thread."""
    async with turn(_aside, caller.guild_id):
        return await asyncio.to_thread(search, *arguments)


def seated(lister: Lister, *, gm: bool = False) -> Finder:
    async def finder(
        database: Database, caller: Caller, typed: str, filled: Mapping[str, Any]
    ) -> Suggestions:
        async with reading(database, caller, About(filled.get("character"))) as seat:
            if gm and not seat.gm:
                return {}
        found = await _aside(caller, lister, seat, typed, filled)
        return found if isinstance(found, Mapping) else {value: value for value in found}

    return finder


def _actor(seat: Seat, filled: Mapping[str, Any]) -> Character | None:
    """The acting character, if the caller may act for one."""
    try:
        return seat.acting(filled.get("character"))
    except Refusal:
        return None


def _sheet(seat: Seat, filled: Mapping[str, Any]) -> Any:
    character = _actor(seat, filled)
    return character and seat.sheet_as_seen(character)


def of_rule(suggester: Suggester, system: str | None, *, gm: bool) -> Finder:
    if suggester is suggest_spells and not gm:
        return SPELLS

    def lister(seat: Seat, typed: str, filled: Mapping[str, Any]) -> Iterable[str]:
        seat.require_system(system)
        return suggester(typed, seat.world, _sheet(seat, filled))

    return seated(lister, gm=gm)


async def _spells(
    database: Database, caller: Caller, typed: str, filled: Mapping[str, Any]
) -> Suggestions:
    """The character's recent spells, then their class's, each with its level."""
    async with reading(database, caller, About(filled.get("character"))) as seat:
        character = _actor(seat, filled)
        recent = await recent_spells(seat, character) if character else []
    sheet = seat.sheet_as_seen(character) if character else None
    return await _aside(caller, _spell_suggestions, seat, typed, sheet, recent)


def _spell_suggestions(seat: Seat, typed: str, sheet: Any, recent: list[Known]) -> Suggestions:
    spells = spells_for(seat.system.spellbook, seat.world, sheet)
    first = [known.name for known in recent] + list(
        seat.system.known_spells(sheet) if sheet else ()
    )
    # Those who know a secret spell get it only by typing its beginning.
    for secret in sheet.secret_spells if sheet and typed.strip() else ():
        if begins(secret.name, typed):
            spells.setdefault(loose_key(secret.name), seat.system.spellbook.offer(secret))
    names = completions(typed, first + [known.name for known in spells.values()])
    return {name: spells.get(loose_key(name), Known(name, None)).label for name in names}


def _controlled(seat: Seat, typed: str, filled: Mapping[str, Any]) -> list[str]:
    return suggest(typed, [name for name, c in seat.roster().items() if seat.gm or seat.owns(c)])


def _several(seat: Seat, typed: str, filled: Mapping[str, Any]) -> list[str]:
    chosen, last = split_unfinished(typed)
    roster = seat.roster()
    taken = {name for one in chosen for name in called(one, roster)}
    left = [name for name in roster if name not in taken]
    return [", ".join([*chosen, name]) for name in suggest(last, left)]


def _several_or_all(seat: Seat, typed: str, filled: Mapping[str, Any]) -> list[str]:
    return [*_several(seat, typed, filled), *suggest(typed, [ALL])]


def _rollers(seat: Seat, typed: str, filled: Mapping[str, Any]) -> list[str]:
    return (_several_or_all if seat.gm else _controlled)(seat, typed, filled)


def _conditions(seat: Seat, typed: str, filled: Mapping[str, Any]) -> list[str]:
    sheet = _sheet(seat, filled)
    held = [condition.name for condition in sheet.conditions] if sheet else []
    return suggest(typed, [*held, *seat.system.conditions, "dead", "retired"])


def _rows(seat: Seat, typed: str, filled: Mapping[str, Any]) -> list[str]:
    wanted = fold(filled.get("table") or "")
    tables = [
        table
        for name, table in seat.world.tables.items()
        if (begins(name, wanted) if wanted else seat.system.spec(name).marks)
    ]
    meant = (
        sorted(tables, key=lambda table: (table.name != wanted, len(table.name)))[:1]
        if wanted
        else tables
    )
    return suggest(typed, [offered(row.name) for table in meant for row in table.rows])


def _settings(seat: Seat, typed: str, filled: Mapping[str, Any]) -> Suggestions:
    known = settings_of(seat.system)
    return {name: f"{name}: {known[name].summary}" for name in suggest(typed, known)}


def _values(seat: Seat, typed: str, filled: Mapping[str, Any]) -> list[str] | Suggestions:
    setting = find_setting(seat, filled.get("setting") or "")
    if setting.name == "timezone":
        return suggest_zones(typed, seat.caller.now)
    if isinstance(setting, Dial):
        # What is being typed comes first, so that a tap does not replace it.
        now = seat.world.setting(setting.name)
        offers = {now: f"{now} (now)", DEFAULT: f"{DEFAULT}: {setting.default}"}
        return {typed: typed} | offers
    others = {
        "deadline": ["off", "12", "24", "48", "72"],
        "dawn": [f"{hour:02}:00" for hour in range(24)],
        "report_channel": ["here", *filled.get("channels", ())],
        "gm_channel": ["here", "none", *filled.get("channels", ())],
    }
    return suggest(typed, others.get(setting.name, setting.values))


def _topics(seat: Seat, typed: str, filled: Mapping[str, Any]) -> Suggestions:
    titles = {topic.title: topic.key for topic in seat.system.rulebook(seat.world)}
    return {titles[title]: title for title in suggest(typed, titles)}


def _entries(find: Callable[[Seat], Awaitable[list[Entry]]]) -> Finder:
    async def finder(
        database: Database, caller: Caller, typed: str, filled: Mapping[str, Any]
    ) -> Suggestions:
        async with reading(database, caller, About()) as seat:
            found = await find(seat) if seat.gm else []
        labels = {
            entry.code: clip(f"{entry.code} · {summary(entry)}", CHOICE_LIMIT) for entry in found
        }
        wanted = unaccented(typed)
        return {code: label for code, label in labels.items() if wanted in unaccented(label)}

    return finder


async def _secrets(seat: Seat) -> list[Entry]:
    return list(filter(EVERYONE.misses, await seat.history.notices(100)))


def _campaigns(*, deleted: bool) -> Finder:
    async def finder(
        database: Database, caller: Caller, typed: str, filled: Mapping[str, Any]
    ) -> Suggestions:
        found = (await campaigns.listing(database, caller)).campaigns
        live = [campaign.name for campaign in found if not campaign.deleted_at]
        names = list(deleted_by_label(found)) if deleted else live
        return {name: name for name in suggest(typed, names)}

    return finder


async def timezones(
    database: Database, caller: Caller, typed: str, filled: Mapping[str, Any]
) -> Suggestions:
    return suggest_zones(typed, caller.now)


SPELLS: Finder = _spells
ANYONE = seated(lambda seat, typed, _: suggest(typed, seat.roster()))
CONTROLLED = seated(_controlled)
SEVERAL = seated(_several)
SEVERAL_OR_ALL = seated(_several_or_all, gm=True)
ROLLERS = seated(_rollers)
OPTIONAL_FIELDS = seated(lambda seat, typed, _: suggest(typed, optional_fields(seat.system.sheet)))
TOPICS = seated(_topics)
CONDITIONS = seated(_conditions, gm=True)
TABLES = seated(lambda seat, typed, _: suggest(typed, seat.world.tables), gm=True)
ROWS = seated(_rows, gm=True)
SETTINGS = seated(_settings, gm=True)
VALUES = seated(_values, gm=True)
IN_FORCE = _entries(lambda seat: seat.history.undoable(100))
CASTS = _entries(lambda seat: seat.history.in_force(None, 100, CAST_KINDS))
SECRETS = _entries(_secrets)
CAMPAIGNS = _campaigns(deleted=False)
DELETED_CAMPAIGNS = _campaigns(deleted=True)
