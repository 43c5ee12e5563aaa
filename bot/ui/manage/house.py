"""The menu of presets, and the forms of a house campaign."""

from collections.abc import Mapping, Sequence

import discord

from bot.core.text import listing, size
from bot.rules.house.library import PRESETS
from bot.rules.house.system import KEY
from bot.service.manage.house_rules import Editable, StatsWanted
from bot.store.records import Campaign, Character
from bot.ui.buttons import form
from bot.ui.outcomes import download_reply
from bot.ui.reply import Item, Reply, fit

FORM_LIMIT = 4000
_LONG = discord.TextStyle.paragraph
# A form's id has no room for a character's name, so the name goes in the id of its field.
_FOR = "for:"


def preset_menu(campaign: Campaign) -> list[Item]:
    if campaign.system != KEY:
        return []
    options = [
        discord.SelectOption(label=key, value=key, description=one.summary)
        for key, one in PRESETS.items()
    ]
    words = "GM: choose another preset"
    return [
        discord.ui.Select(custom_id=f"preset:{campaign.id}", placeholder=words, options=options)
    ]


def rules_form(campaign_id: int, text: str) -> discord.ui.Modal:
    about = "Your tables and turned dials are kept. To add rows, end with tables: and a name."
    return form(
        "House rules", f"house:{campaign_id}", "text", "The rules", about, style=_LONG, default=text
    )


def form_or_file(found: Editable) -> discord.ui.Modal | Reply:
    if found.text is not None and size(found.text) <= FORM_LIMIT:
        return rules_form(found.campaign_id, found.text)
    reply = download_reply(found.whole)
    reply.text = (
        f"These rules do not fit a form, which takes {FORM_LIMIT:,} characters in lines. Edit this "
        "file, and give it to `/house import`."
    )
    return reply


def stats_form(
    wanted: StatsWanted, name: str, verb: str, others: Sequence[object]
) -> discord.ui.Modal:
    """`others` are the rest of the command's options, for the form's id."""
    asked = [stat for stat, value in wanted.stats.items() if value is None]
    return form(
        fit(f"Stats for {name}", 45),
        ":".join(map(str, [verb, wanted.campaign_id, *others])),
        _FOR + name,
        "A whole number after each name",
        f"Needed: {listing(asked, 'and')}" if asked else "",
        style=_LONG,
        default="\n".join(f"{stat}: {'' if n is None else n}" for stat, n in wanted.stats.items()),
    )


def lacking_form(wanted: StatsWanted, character: Character) -> discord.ui.Modal:
    return stats_form(wanted, character.name, "stats", [character.key])


def named_in(filled: Mapping[str, str]) -> str:
    [field_id] = filled
    return field_id.removeprefix(_FOR)
