"""The buttons of a call for a roll."""

import discord

from bot.cogs.clicks import Click
from bot.cogs.respond import Fate
from bot.service.access.caller import Caller
from bot.service.calls import called_rolls
from bot.service.requests import AnswerCall, RollTheRest
from bot.ui.buttons import dice_form


async def click_roll(click: Click, code: str) -> None:
    await click.request(AnswerCall(call=code))


async def click_faces(click: Click, code: str) -> None:
    """The form has the button's own id, so its answer comes back here."""

    async def form(caller: Caller) -> discord.ui.Modal:
        name = await called_rolls.who_rolls(click.handler.database, caller, code)
        return dice_form(click.data["custom_id"], f"For {name}")

    if click.submitted:
        await click.request(AnswerCall(call=code, faces=click.typed))
    else:
        await click.open_form(form)


async def click_rest(click: Click, code: str) -> None:
    await click.request(RollTheRest(call=code), fate=Fate.SPENT)


async def click_cancel(click: Click, code: str) -> None:
    await click.do(called_rolls.cancel, code, fate=Fate.SPENT)
