"""Which function answers each button, menu and form.

An id is `verb:campaign:part:part…`. The verb is looked up here, and its function is given the click
and the parts. Old messages keep their buttons, so a released verb keeps its meaning and its parts.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Concatenate

from discord import Interaction, InteractionResponseType, NotFound
from discord.ext import commands

from bot.cogs import house
from bot.cogs.clicks import Click
from bot.cogs.handler import Handler, caller_of
from bot.cogs.lateness import form_came_late
from bot.cogs.manage import campaign, channels, gm, privacy, tables, welcome
from bot.cogs.playing import calls, character, first_steps, mending, play, prompts, roll, whispers
from bot.cogs.respond import redraw
from bot.core.errors import Refusal
from bot.service import inbox
from bot.ui.manage.inbox import inbox_reply, refresh_id

PAGE_LIMIT = 10**6
# The views that have Previous and Next. Each is given the click, its subject and the page.
PAGES: dict[str, Callable[[Click, str, int], Awaitable[None]]] = {
    "sheet": play.turn_sheet,
    "sheets": play.turn_sheets,
    "party": play.turn_party,
    "history": play.turn_history,
    "rules": play.turn_rules,
    "characters": character.turn_characters,
    "campaigns": campaign.turn_campaigns,
    "inbox": gm.turn_inbox,
    "table": tables.turn_table,
}


async def click_page(click: Click, view: str, subject: str, number: str) -> None:
    await PAGES[view](click, subject, min(max(0, int(number)), PAGE_LIMIT))


VERBS: dict[str, Callable[Concatenate[Click, ...], Awaitable[None]]] = {
    "page": click_page,
    "again": play.click_again,
    "recent": play.click_recent,
    "cure": play.click_cure,
    "marks": play.click_marks,
    "entry": play.click_entry,
    "go": play.click_go,
    "pace": play.click_pace,
    "chosen": play.click_chosen,
    "sheet": play.click_sheet,
    "topic": play.click_topic,
    "use": character.click_use,
    "join": first_steps.click_join,
    "spell": first_steps.click_spell,
    "retract": mending.click_retract,
    "reroll": mending.click_reroll,
    "amend": mending.click_amend,
    "roll": roll.click_roll,
    "answer": prompts.click_answer,
    "pick": prompts.click_pick,
    "choices": prompts.click_choices,
    "find": prompts.click_find,
    "cancel": prompts.click_cancel,
    "odds": prompts.click_odds,
    "enter": prompts.click_enter,
    "decide": prompts.click_decide,
    "called": calls.click_roll,
    "faces": calls.click_faces,
    "rest": calls.click_rest,
    "uncall": calls.click_cancel,
    "newcomer": house.click_newcomer,
    "preset": house.click_preset,
    "house": house.click_house,
    "mend": house.click_house,
    "rules": campaign.click_rules,
    "clock": campaign.click_clock,
    "restore": campaign.click_restore,
    "zone": campaign.click_zone,
    "found": campaign.click_found,
    "readers": channels.click_readers,
    "switch": campaign.click_switch,
    "rerun": prompts.click_rerun,
    "which": prompts.click_forgotten,
    "stats": house.click_stats,
    "dismiss": gm.click_dismiss,
    "clear": gm.click_clear,
    "reveal": gm.click_reveal,
    "unveil": gm.click_unveil,
    "act": gm.click_act,
    "end": gm.click_end,
    "repost": gm.click_repost,
    "undo": gm.click_undo,
    "speak": whispers.click_speak,
    "accept": whispers.click_accept,
    "refuse": whispers.click_refuse,
    "reply": whispers.click_reply,
    "heard": whispers.click_heard,
    "whisper": whispers.click_whisper,
    "withdraw": whispers.click_withdraw,
    "noted": whispers.click_noted,
    "erase": privacy.click_erase,
    "keep": privacy.click_keep,
    "paste": tables.click_paste,
    "merge": tables.click_paste,
    "retable": tables.click_retable,
    "start": welcome.click_start,
    "system": welcome.click_system,
    "begin": welcome.click_begin,
}
# These settle an item of the inbox, which is then drawn again without it.
_SETTLING = (
    "answer",
    "enter",
    "cancel",
    "decide",
    "reveal",
    "unveil",
    "undo",
    "act",
    "end",
    "withdraw",
    "rest",
    "uncall",
    "readers",
)
_EDITS = (InteractionResponseType.message_update, InteractionResponseType.deferred_message_update)


class Routes(commands.Cog):
    def __init__(self, handler: Handler) -> None:
        self.handler = handler

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        data: dict[str, Any] = dict(interaction.data or {})
        if "custom_id" not in data:
            return
        click = Click(self.handler, interaction, data)
        try:
            await VERBS[click.verb](click, *click.parts)
        except (TypeError, ValueError, KeyError):
            if interaction.response.is_done():
                raise
            await click.say("I do not know that button. Type the command again.")
        except NotFound as error:
            if not form_came_late(error):
                raise
        if click.verb in _SETTLING:
            await _refresh_inbox(click)


async def _refresh_inbox(click: Click) -> None:
    page = click.beside(refresh_id(click.campaign_id or 0))
    if page is not None and click.interaction.response.type in _EDITS:
        with suppress(Refusal):
            caller = caller_of(click.interaction, click.campaign_id)
            found = await inbox.show(click.handler.database, caller)
            await redraw(click.interaction, inbox_reply(found, int(page)))
