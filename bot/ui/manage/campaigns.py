"""A new campaign, the list of them, and their settings."""

import discord

from bot.core.text import count, escape, listing
from bot.core.world import Section
from bot.intake.zones import time_now
from bot.rules import SYSTEMS
from bot.service.access.campaign_world import CHANNEL_SETTINGS, setting_of, world_of
from bot.service.access.seat import create_example
from bot.service.clock.dawns import next_dawn
from bot.service.manage.campaigns import KEPT_DAYS, Founded, Listing
from bot.service.manage.deleting import Namesakes, deleted_by_label
from bot.service.manage.settings import SettingsView
from bot.service.results import Notice
from bot.service.transfer.importing import Imported
from bot.store.records import Campaign
from bot.ui.buttons import button, paged
from bot.ui.manage.house import preset_menu
from bot.ui.play.first_steps import history_button, join_button
from bot.ui.reply import Item, Reply, card, fit, note

_DAYS_PASS = "**A day now passes every real day**, with its rolls, whether or not you play. "
_BUTTONS = 5


def _rules_menu(campaign: Campaign) -> list[Item]:
    options = [
        discord.SelectOption(
            label=setting.name.replace("_", " ").capitalize(),
            value=setting.name,
            description=setting.summary,
            default=setting_of(campaign, setting.name) == "on",
        )
        for setting in SYSTEMS[campaign.system].settings
        if setting.is_switch
    ]
    if not options:
        return []
    return [
        discord.ui.Select(
            custom_id=f"rules:{campaign.id}",
            placeholder="GM: choose optional rules",
            options=options,
            min_values=0,
            max_values=len(options),
        )
    ]


def _displaced(founded: Founded) -> list[str]:
    if founded.displaced is None:
        return []
    return [f"⚠ **{escape(founded.displaced)}** was played here. `/campaign bind` can place it."]


def founded_reply(founded: Founded) -> Reply:
    campaign = founded.campaign
    system = SYSTEMS[campaign.system].variant(world_of(campaign, founded.rules))
    zone = campaign.state.get(Section.SETTING.key("timezone"))
    unsaid = founded.clock_unsaid
    only_when = [button("Only when I say", "clock", campaign.id, "gm")] if unsaid else []
    lines = [
        f"This channel now plays {system.title}, from day 0.",
        (_DAYS_PASS if unsaid else "") + next_dawn(campaign),
        *([time_now(zone, founded.now)] if zone else []),
        f"Rules: {system.credit}.",
        *_displaced(founded),
        "`/rules` explains the game, and `/campaign settings` has the rest.",
        f"\nNext, each player makes a character:\n`{create_example(system)}`",
    ]
    return card(
        lines,
        title=escape(campaign.name),
        private=False,
        rows=[
            _rules_menu(campaign),
            preset_menu(campaign),
            [join_button(campaign), history_button(campaign), *only_when],
        ],
    )


def imported_reply(imported: Imported) -> Reply:
    campaign = imported.founded.campaign
    lines = [
        f"Imported at day {campaign.day}, with {count(imported.characters, 'character')} and "
        f"{count(imported.entries, 'entry', 'entries')}. It is played here, and you are its GM.",
        *_displaced(imported.founded),
        "The clock is paused. Next: `/gm resume`."
        if campaign.state.get("paused")
        else next_dawn(campaign),
    ]
    if imported.unowned:
        names = listing((f"**{escape(name)}**" for name in imported.unowned), "and")
        lines.append(f"No player here for {names}. Use `/character transfer`.")
    return card(lines, title=escape(campaign.name))


def restored_reply(found: Notice | Namesakes) -> Reply:
    if isinstance(found, Notice):
        return note(found.text, private=found.private)
    lines = [
        f"{_described(name, campaign)} · deleted <t:{campaign.deleted_at}:f>"
        for name, campaign in found.campaigns.items()
    ]
    newest = list(found.campaigns.items())[-_BUTTONS:]
    return card(
        ["Several deleted campaigns have that name. Which one?", *lines],
        footer="Or type its name with its number",
        rows=[[button(fit(name[-80:], 80), "restore", 0, one.id) for name, one in newest]],
    )


def _described(name: str, campaign: Campaign) -> str:
    return f"**{escape(name)}** · {SYSTEMS[campaign.system].title} · day {campaign.day}"


def listing_reply(found: Listing, page: int = 0) -> Reply:
    lines = []
    labels = {one.id: name for name, one in deleted_by_label(found.campaigns).items()}
    for campaign in found.campaigns:
        places = [f"<#{channel}>" for channel, bound in found.bound.items() if bound == campaign.id]
        where = ", ".join(places) or "no channel"
        if campaign.deleted_at:
            where = f"deleted, and erased <t:{campaign.deleted_at + KEPT_DAYS * 86400}:R>"
        lines.append(f"{_described(labels.get(campaign.id, campaign.name), campaign)} · {where}")
    empty = ["None yet. Someone with Manage Server can start one with `/campaign create`."]
    return paged(lines or empty, page, (0, "campaigns", ""), title="Campaigns in this server")


def settings_reply(view: SettingsView) -> Reply:
    campaign = view.campaign
    gms = [*map(escape, view.gms), *(f"<@&{role}>" for role in campaign.gm_roles)]
    lines = [f"Day {campaign.day}. {next_dawn(campaign)}", f"GMs: {', '.join(gms) or 'none'}"]
    lines += [f"⚠ {campaign.trouble}", ""] if campaign.trouble else [""]
    for setting, value in view.values.items():
        name, shown = setting.name, f"**{escape(value or 'none')}**"
        shown = f"<#{value}>" if value and name in CHANNEL_SETTINGS else shown
        lines.append(f"- `{name}` {shown}: {escape(setting.summary)}")
    return card(
        [*lines, "Change one with `/campaign set`."],
        title=f"Settings of {escape(campaign.name)}",
        rows=[_rules_menu(campaign), preset_menu(campaign)],
    )
