"""A stored campaign as the rules see it, with the settings that every campaign has."""

import asyncio
from collections.abc import Collection
from typing import Any
from weakref import WeakValueDictionary

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.system import System
from bot.core.text import naming
from bot.core.world import RULES, Section, Setting, World
from bot.intake.tables.bundled import bundled_tables
from bot.rules import SYSTEMS
from bot.rules.house.file.reader import Reading, read_file
from bot.service.access.table_cache import tables_of
from bot.store import rule_files
from bot.store.records import Campaign

CHOSEN_SETTINGS = (
    Setting("clock", ("daily", "gm"), naming("A dawn every real day, or only by ", "/gm advance")),
    Setting("dice", ("either", "bot", "ask"), "Who rolls: anyone, only the bot, or ask each time"),
    Setting("report", ("rolls", "events", "off"), "Which dawns get a digest"),
    Setting("feed", ("all", "events"), "Whether the GMs' feed gets quiet rolls too"),
    Setting(
        "take_backs", ("gm", "players"), naming("Who may use ", "/character reroll", " and undo")
    ),
)
# These take typed values. The one given is the default.
TYPED_SETTINGS = (
    Setting("timezone", ("UTC",), "The time zone of dawn"),
    Setting("dawn", ("06:00",), "The local time of dawn"),
    Setting("deadline", ("off",), "The hours that a roll may wait before the bot makes it"),
    Setting("report_channel", ("",), "Where digests go"),
    Setting("gm_channel", ("",), "Where the GMs' feed of every roll goes"),
)
CHANNEL_SETTINGS = ("report_channel", "gm_channel")
SHARED_SETTINGS = {setting.name: setting for setting in (*CHOSEN_SETTINGS, *TYPED_SETTINGS)}
_SHARED_DEFAULTS = {name: setting.values[0] for name, setting in SHARED_SETTINGS.items()}
# The files that the rules have in memory, by hash, which is always the bot's own work.
_files: WeakValueDictionary[str, Reading] = WeakValueDictionary()


def settings_of(system: System[Any]) -> dict[str, Setting]:
    """If a house file's dial has the same name as one of the bot's settings, the dial wins."""
    own = {setting.name: setting for setting in system.settings}
    return own | SHARED_SETTINGS | own


def defaults_of(system: System[Any]) -> dict[str, str]:
    return system.defaults | _SHARED_DEFAULTS | system.defaults


def setting_of(campaign: Campaign, name: str) -> str:
    return str(
        campaign.state.get(Section.SETTING.key(name)) or defaults_of(SYSTEMS[campaign.system])[name]
    )


async def load_world(connection: AsyncConnection, campaign: Campaign) -> World:
    """Its own tables must be in memory before they are used: see `table_cache`."""
    if RULES not in campaign.state:
        return world_of(campaign)
    reading = _files.get(campaign.state[RULES]) or await load_file(connection, campaign)
    return world_of(campaign, reading.text)


def lacks_file(campaign: Campaign) -> bool:
    """Whether loading its world would mean reading its file of rules, which is slow."""
    return RULES in campaign.state and campaign.state[RULES] not in _files


async def load_file(connection: AsyncConnection, campaign: Campaign) -> Reading:
    """It stays in memory, whatever the budget, for as long as the caller keeps the result."""

    def read(text: str) -> Reading:
        reading = read_file(text)
        world_of(campaign, text)
        return reading

    wanted = campaign.state[RULES]
    text = await rule_files.get(connection, campaign.id, wanted)
    reading = _files[wanted] = await asyncio.to_thread(read, text)
    return reading


def world_of(campaign: Campaign, rules: str = "") -> World:
    """`rules` is the text of its own file, if it has one."""
    system = SYSTEMS[campaign.system]
    world = World(dict(campaign.state), defaults_of(system), {}, rules)
    system = system.variant(world)
    world.defaults, world.tables = defaults_of(system), tables_of(campaign, bundled_tables(system))
    return world


def rest_on_each_other(some: Collection[str], others: Collection[str]) -> bool:
    """Whether changes to these keys of a campaign's state must be undone together.

    A dial or a table means something only under the file that was in force when it was set.
    """

    def of_file(keys: Collection[str]) -> bool:
        named = map(Section.of, keys)
        return any(
            part is Section.TABLE or (part is Section.SETTING and name not in SHARED_SETTINGS)
            for part, name in named
        )

    if (RULES in some and of_file(others)) or (RULES in others and of_file(some)):
        return True
    return any(key in others for key in some)
