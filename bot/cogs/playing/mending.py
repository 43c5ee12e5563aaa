"""Undo, Reroll and Amend, pressed on a card or in the history."""

from bot.cogs.clicks import Click
from bot.core.options import checked, from_form
from bot.service import dispatch, offers
from bot.service.access.caller import Caller
from bot.service.requests import Amend, Amendments, Reroll, WhichEntry
from bot.service.results import Outcome
from bot.store.engine import Database
from bot.ui.play.mending import amend_form


async def click_retract(click: Click, code: str, key: str = "") -> None:
    """The card is left as it is, or the table could tell that a private question had followed."""
    await click.do(offers.retract, code, key)


async def click_reroll(click: Click, code: str, key: str) -> None:
    await click.request(Reroll(key=key, options=WhichEntry(entry=code)))


async def click_amend(click: Click, code: str, several: str) -> None:
    """The form has the button's own id, so its answer comes back here."""
    if not click.submitted:
        asking = amend_form(click.data["custom_id"], of_several=several == "1")
        await click.ask(asking)
        return

    async def amend(database: Database, caller: Caller) -> Outcome:
        given = from_form(Amendments, click.filled)
        whose = given.pop("character", None)
        request = Amend(character=whose, options=checked(Amendments, given | {"entry": code}))
        return await dispatch.perform(database, caller, request)

    await click.do(amend)
