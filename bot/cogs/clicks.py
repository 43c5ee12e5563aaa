"""Every button, menu and form, routed by its id: `verb:campaign:…`. See bot/ui/buttons.py."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import discord
from discord import Interaction
from discord.ext import commands

from bot.cogs.desk import Desk
from bot.core.errors import Refusal
from bot.service import campaigns, inbox, privacy, prompts, settings, tables, views
from bot.service.caller import Caller, Request
from bot.service.results import Notice
from bot.store.engine import Database
from bot.ui.campaigns import listing_reply
from bot.ui.guide import rules_reply
from bot.ui.history import history_reply
from bot.ui.inbox import inbox_reply
from bot.ui.respond import Source
from bot.ui.sheets import characters_reply, party_reply, sheet_reply
from bot.ui.tables import table_reply


class Clicks(commands.Cog):
    def __init__(self, desk: Desk) -> None:
        self.desk = desk

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        data: dict[str, Any] = dict(interaction.data or {})
        if "custom_id" in data:
            await Click(self.desk, interaction, data).route()


class Click:
    """One click. Its id is only a claim: the service checks the guild and the rights again."""

    def __init__(self, desk: Desk, interaction: Interaction, data: dict[str, Any]) -> None:
        self.interaction, self.data = interaction, data
        self.verb, campaign, self.rest = (*data["custom_id"].split(":", 2), "", "")[:3]
        where = int(campaign[:18]) if campaign.isdecimal() else None
        self.show = partial(desk.show, interaction, campaign_id=where or None)
        self.do = partial(desk.do, interaction, campaign_id=where or None)

    async def route(self) -> None:
        try:
            handler: Callable[..., Awaitable[None]] = getattr(self, f"on_{self.verb}")
            parts = [self.rest] if self.verb == "paste" else self.rest.split(":")
            await handler(*parts)
        except (AttributeError, TypeError, ValueError, KeyError):
            if self.interaction.response.is_done():
                raise
            await self.do(_unknown)

    async def on_again(self, code: str) -> None:
        await self.do(prompts.perform, Request(op="again", options={"entry": code}))

    async def on_answer(self, code: str, choice: str) -> None:
        await self.do(prompts.answer, code, int(choice), source=Source.SPENT)

    async def on_cancel(self, code: str) -> None:
        await self.do(prompts.answer, code, None, source=Source.SPENT)

    async def on_odds(self, code: str) -> None:
        await self.do(prompts.review, code)

    async def on_enter(self, code: str, choice: str) -> None:
        """The form has the button's own id, so its answer comes back here."""
        if self.interaction.type is discord.InteractionType.modal_submit:
            await self.do(prompts.answer, code, int(choice), self._typed(), source=Source.SPENT)
            return
        form = discord.ui.Modal(title="Enter your roll", custom_id=self.data["custom_id"])
        faces: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(custom_id="dice")
        form.add_item(discord.ui.Label(text="What came up, without bonuses", component=faces))
        form.stop()
        await self.interaction.response.send_modal(form)

    async def on_decide(self, key: str, tag: str, choice: str, secret: str) -> None:
        options = {"tag": tag, "choice": int(choice)}
        request = Request(op="decide", key=key, options=options, secret=secret == "1")
        await self.do(prompts.perform, request, source=Source.SPENT)

    async def on_entry(self, code: str) -> None:
        await self.show(history_reply, views.entry, code)

    async def on_page(self, view: str, subject: str, number: str) -> None:
        page = min(max(0, int(number)), 10**6)
        turns: dict[str, tuple[Any, ...]] = {
            "sheet": (partial(sheet_reply, page=page), views.sheet, None, subject),
            "party": (partial(party_reply, page=page), views.party),
            "characters": (partial(characters_reply, page=page), views.own_characters),
            "history": (history_reply, views.history, None, subject, page),
            "rules": (partial(rules_reply, page=page), views.rules, subject),
            "inbox": (partial(inbox_reply, page=page), inbox.show),
            "table": (partial(table_reply, page=page), tables.show, subject),
            "campaigns": (partial(listing_reply, page=page), campaigns.listing),
        }
        await self.show(*turns[view], source=Source.TURNED, draws=view == "history")

    async def on_dismiss(self, code: str) -> None:
        await self.show(inbox_reply, inbox.dismiss, code, False, source=Source.TURNED)

    async def on_clear(self, code: str) -> None:
        await self.show(inbox_reply, inbox.dismiss, code, True, source=Source.TURNED)

    async def on_reveal(self, code: str) -> None:
        await self.do(inbox.reveal, code, source=Source.SPENT)

    async def on_unveil(self, key: str) -> None:
        await self.do(inbox.reveal, None, None, key, source=Source.SPENT)

    async def on_repost(self, _: str) -> None:
        await self.do(inbox.retry_posts)

    async def on_rules(self, _: str) -> None:
        await self.do(settings.choose_rules, self.data.get("values", ()))

    async def on_paste(self, table: str) -> None:
        await self.do(tables.upload, table, self._typed())

    async def on_erase(self, _: str) -> None:
        await self.do(privacy.erase, source=Source.TURNED)

    async def on_keep(self, _: str) -> None:
        await self.do(_kept, source=Source.TURNED)

    def _typed(self) -> str:
        """The text of a form's one field."""
        return str(self.data["components"][0]["component"]["value"])


async def _unknown(database: Database, caller: Caller) -> Notice:
    raise Refusal("I do not know that button. Type the command again.")


async def _kept(database: Database, caller: Caller) -> Notice:
    return Notice("Cancelled. Nothing changed.")
