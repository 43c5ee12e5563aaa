"""Reading and changing a campaign's settings."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bot.core.calendar import parse_dawn, parse_zone
from bot.core.errors import Refusal
from bot.core.events import Told
from bot.core.text import fold, listing, match, quote
from bot.core.world import Setting
from bot.service.caller import Caller
from bot.service.clock import CLOCK_KEYS
from bot.service.days import next_dawn
from bot.service.draft import Draft, patched
from bot.service.events import SettingChanged
from bot.service.results import Report
from bot.service.seat import Seat, reading, writing
from bot.service.worlds import CHANNEL_SETTINGS, settings_of
from bot.store import campaigns, outbox
from bot.store.engine import Database
from bot.store.records import Campaign

OPEN_CHANNEL = (
    "⚠ Everyone can read that channel, so the feed will leave secrets out. "
    "They stay in `/gm inbox`."
)
_SWITCHES = dict.fromkeys(("true", "yes", "enable", "enabled"), "on") | dict.fromkeys(
    ("false", "no", "disable", "disabled"), "off"
)


class Channel(NamedTuple):
    """A channel that the caller can see."""

    name: str
    open_to_all: bool = False
    # The permissions that the bot lacks there.
    missing: tuple[str, ...] = ()


@dataclass(frozen=True)
class SettingsView:
    campaign: Campaign
    gms: list[str]


async def show(database: Database, caller: Caller) -> SettingsView:
    async with reading(database, caller) as seat:
        seat.require_gm("see its settings, though `/rules` shows their effect")
        members = await campaigns.members_of(seat.connection, seat.campaign.id)
        return SettingsView(seat.campaign, [member.name for member in members if member.gm])


def find_setting(seat: Seat, typed: str) -> Setting:
    known = settings_of(seat.system)
    return known[match(re.sub(r"[ -]", "_", fold(typed)), known, "setting")]


async def change(
    database: Database, caller: Caller, name: str, typed: str, channels: Mapping[int, Channel]
) -> Report:
    async with writing(database, caller) as seat:
        seat.require_gm()
        setting, draft = find_setting(seat, name), Draft(seat, "setting")
        if setting.name in CHANNEL_SETTINGS:
            await _change_channel(draft, setting, typed, channels)
        else:
            _record(draft, {setting: parse_value(setting, typed)})
        report = await draft.commit()
        if f"set:{setting.name}" in CLOCK_KEYS:
            report.notes.append(next_dawn(seat.campaign))
        return report


def parse_value(setting: Setting, typed: str) -> str:
    if parse := {"timezone": parse_zone, "dawn": parse_dawn}.get(setting.name):
        return parse(typed)
    value = re.sub(r"[ -]", "_", fold(typed))
    value = _SWITCHES.get(value, value)
    if value not in setting.values:
        allowed = listing(f"`{value}`" for value in setting.values)
        raise Refusal(f"`{setting.name}` is {allowed}, not {quote(typed)}.")
    return value


def _record(draft: Draft, values: Mapping[Setting, str]) -> None:
    patch = {f"set:{s.name}": None if v == s.values[0] else v for s, v in values.items()}
    told = [Told(SettingChanged(setting.name, value)) for setting, value in values.items()]
    draft.record_world(patched(draft.state, patch), told)


async def _change_channel(
    draft: Draft, setting: Setting, typed: str, channels: Mapping[int, Channel]
) -> None:
    seat, key = draft.seat, f"set:{setting.name}"
    await outbox.retry_refused(seat.connection, [seat.campaign.id], seat.caller.at)
    if setting.name == "gm_channel" and fold(typed) in ("none", "off"):
        told = Told(SettingChanged(setting.name, "none"), secret=True)
        draft.record_world(patched(draft.state, {key: None}), [told])
        return
    channel_id = _find_channel(seat.caller, typed, channels)
    channel = channels[channel_id]
    told = Told(SettingChanged(setting.name, f"#{channel.name}"), setting.name == "gm_channel")
    draft.record_world(draft.state | {key: str(channel_id)}, [told])
    if setting.name == "gm_channel" and channel.open_to_all:
        draft.report.notes.append(OPEN_CHANNEL)
    if channel.missing:
        draft.report.notes.append(f"⚠ I need {listing(channel.missing, 'and')} there.")


def _find_channel(caller: Caller, typed: str, channels: Mapping[int, Channel]) -> int:
    digits = "here" if fold(typed) == "here" else typed.strip("<#> ")
    wanted = caller.channels[0] if digits == "here" else int(digits) if digits.isdecimal() else 0
    if wanted in channels:
        return wanted
    by_name = {channel.name: channel_id for channel_id, channel in channels.items()}
    return by_name[match(typed.strip().removeprefix("#"), by_name, "text channel in this server")]


async def choose_rules(database: Database, caller: Caller, chosen: Collection[str]) -> Report:
    """Turn on exactly these of the system's switches."""
    async with writing(database, caller) as seat:
        seat.require_gm("choose its rules")
        wanted = {s: "on" if s.name in chosen else "off" for s in seat.system.settings}
        values = {
            setting: value
            for setting, value in wanted.items()
            if setting.is_switch and seat.world.setting(setting.name) != value
        }
        if not values:
            raise Refusal("Those are this campaign's optional rules already.")
        draft = Draft(seat, "setting")
        _record(draft, values)
        return await draft.commit()
