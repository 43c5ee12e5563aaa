"""/house: a system's usual commands, and those that change its rules."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import discord
from discord import Interaction

from bot.cogs.clicks import Click
from bot.cogs.generated import Command, Option, command
from bot.cogs.handler import Handler, download, player_of
from bot.cogs.system import SystemCog
from bot.core.errors import Refusal
from bot.core.options import checked, tidy
from bot.core.system import System
from bot.rules.house.file.faults import SIZE_LIMIT, TOO_LARGE
from bot.rules.house.library import PRESETS, suggest_presets
from bot.rules.house.system import KEY
from bot.service.access.caller import Caller
from bot.service.access.seat import About
from bot.service.manage import characters, house_rules
from bot.service.results import Report
from bot.store.engine import Database
from bot.ui.handing_back import handed_back
from bot.ui.manage import house
from bot.ui.outcomes import download_reply
from bot.ui.reply import Reply

Given = dict[str, Any]


async def _presets(
    database: Database, caller: Caller, typed: str, filled: Mapping[str, Any]
) -> dict[str, str]:
    return {key: f"{key}: {PRESETS[key].summary}" for key in suggest_presets(typed)}


PRESET = Option(str, "Its name, or its game's", required=True, source=_presets)
FILE = Option(discord.Attachment, "A YAML file. Leave it out to edit the rules in a form")


class HouseCog(SystemCog):
    resets = False

    def own_commands(self) -> list[Command]:
        return [
            command("use", "GM: change to a preset", {"preset": PRESET}, self.use),
            command("import", "GM: replace the rules with your own", {"file": FILE}, self.upload),
            command("export", "Get the rules as a file", {}, self.export),
        ]

    async def use(self, interaction: Interaction, given: Given) -> None:
        await self.handler.do(interaction, house_rules.use, given["preset"])

    async def export(self, interaction: Interaction, given: Given) -> None:
        await self.handler.show(interaction, download_reply, house_rules.export)

    async def upload(self, interaction: Interaction, given: Given) -> None:
        async def form(caller: Caller) -> discord.ui.Modal | Reply:
            found = await house_rules.editable(self.handler.database, caller)
            return house.form_or_file(found)

        async def read(database: Database, caller: Caller) -> Report:
            await house_rules.require_gm(database, caller)
            if given["file"].size > SIZE_LIMIT:
                raise Refusal(TOO_LARGE)
            return await house_rules.upload(database, caller, await download(given["file"]))

        if given["file"]:
            await self.handler.do(interaction, read)
        else:
            await self.handler.open_form(interaction, form)

    async def create(self, interaction: Interaction, given: Given) -> None:
        async def form(caller: Caller) -> discord.ui.Modal | None:
            fields = {k: v for k, v in tidy(given).items() if k != "player"}
            stats = fields.pop("stats", "")
            wanted = await house_rules.stats_wanted(self.handler.database, caller, stats)
            if None not in wanted.stats.values():
                return None
            new, player = checked(characters.Newcomer, fields), player_of(given["player"])
            others = [fields.get("score", ""), int(new.npc), int(new.hidden)]
            others.append(player.user_id if player else 0)
            return house.stats_form(wanted, new.name, "newcomer", others)

        await self.handler.open_form(interaction, form, partial(self.create_in, given))

    async def edit(self, interaction: Interaction, given: Given) -> None:
        fields, edit = tidy(given), super().edit
        whose = About(fields.pop("character", None))

        async def form(caller: Caller) -> discord.ui.Modal | None:
            wanted, who = await house_rules.stats_lacking(self.handler.database, caller, whose)
            return house.lacking_form(wanted, who) if wanted.stats else None

        if fields:
            await edit(interaction, given)
        else:
            await self.handler.open_form(interaction, form, lambda *_: edit(interaction, given))


def cog_for(handler: Handler, system: System[Any]) -> SystemCog:
    return (HouseCog if system.key == KEY else SystemCog)(handler, system)


async def click_newcomer(click: Click, score: str, npc: str, hidden: str, who: str) -> None:
    async def form(caller: Caller) -> discord.ui.Modal:
        wanted = await house_rules.stats_wanted(click.handler.database, caller)
        name = house.named_in(handed_back(click.interaction))
        return house.stats_form(wanted, name, click.verb, click.parts)

    if not click.submitted:
        await click.open_form(form)
        return
    given: Given = {
        "name": house.named_in(click.filled),
        "stats": click.typed,
        "score": int(score) if score else None,
    }
    given |= {"npc": bool(int(npc)), "hidden": bool(int(hidden))}
    user_id, guild = int(who), click.interaction.guild

    async def create(database: Database, caller: Caller) -> Report:
        try:
            member = await guild.fetch_member(user_id) if guild and user_id else None
        except discord.NotFound:
            raise Refusal("That player is no longer in this server.") from None
        return await characters.create(database, caller, KEY, tidy(given), player_of(member))

    await click.do(create)


async def click_stats(click: Click, key: str) -> None:
    """The form has the button's own id, so its answer comes back here."""

    async def form(caller: Caller) -> discord.ui.Modal:
        wanted, who = await house_rules.stats_lacking(
            click.handler.database, caller, About(key=key)
        )
        if not wanted.stats:
            raise Refusal("That sheet has all its stats now. `/house edit` changes them.")
        return house.lacking_form(wanted, who)

    if click.submitted:
        await click.do(characters.edit, KEY, None, tidy({"stats": click.typed}), key)
    else:
        await click.open_form(form)


async def click_preset(click: Click) -> None:
    await click.do(house_rules.use, "".join(click.chosen[:1]))


async def click_house(click: Click) -> None:
    if click.submitted:
        await click.do(house_rules.upload, click.typed)
    else:
        await click.ask(house.rules_form(click.campaign_id or 0, ""))
