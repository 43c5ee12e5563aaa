"""The first minute: a welcome, and the menus that lead from it to a campaign."""

from collections.abc import Sequence
from typing import Any

import discord

from bot.core.system import System
from bot.rules import SYSTEMS
from bot.rules.house.library import PRESETS
from bot.rules.house.system import KEY
from bot.ui.buttons import button
from bot.ui.reply import Item, Reply, card

_CLOCKS = (
    ("daily", "Every real day", "For play by post. Dawn is at 06:00 UTC until you move it"),
    ("gm", "Only when I say", "For a group that meets. /gm advance passes the days"),
)


def welcome() -> Reply:
    lines = [
        "I keep the score in games where magic corrupts the caster. Players type `/cast`, and I "
        "roll what it costs them, by a published system or by a rule of your own.",
        "Someone with Manage Server can **Start** a campaign in this channel. To play in another, "
        "type `/campaign create` there. `/help` has the rest.",
    ]
    start = button("Start", "start", 0, style=discord.ButtonStyle.primary)
    return card(lines, title="Magic has a price", private=False, rows=[[start]])


def which_system(systems: Sequence[System[Any]]) -> Reply:
    """The presets of published games are listed as if they were systems."""
    options = [discord.SelectOption(label=system.title, value=system.key) for system in systems]
    if any(system.key == KEY for system in systems):
        options += [
            discord.SelectOption(label=one.game, value=key, description=one.rule)
            for key, one in PRESETS.items()
            if one.game
        ]
    menu: Item = discord.ui.Select(custom_id="system:0", placeholder="The rules", options=options)
    return card(["Whose corruption rules will you play?"], footer="Step 1 of 2", rows=[[menu]])


def which_clock(key: str) -> Reply:
    """`key` is a system's or a preset's."""
    title = PRESETS[key].game if key in PRESETS else SYSTEMS[key].title
    options = [
        discord.SelectOption(label=words, value=clock, description=more)
        for clock, words, more in _CLOCKS
    ]
    menu: Item = discord.ui.Select(
        custom_id=f"begin:0:{key}", placeholder="When days pass", options=options
    )
    lines = [f"{title} it is. Each dawn can bring rolls of its own. When does a day pass?"]
    return card(lines, footer="Step 2 of 2. The campaign takes the server's name", rows=[[menu]])
