"""The buttons that answer a prompt, a refusal or an open decision."""

from functools import partial

from bot.cogs.clicks import Click
from bot.cogs.remedies import Line, Tap, run_again
from bot.cogs.respond import Fate
from bot.service import dispatch, inbox
from bot.service.prompts import reruns
from bot.service.requests import Decide, WhichChoice
from bot.ui.buttons import dice_form, form
from bot.ui.outcomes import outcome_reply


async def click_answer(click: Click, code: str, choice: str) -> None:
    await click.do(dispatch.answer, code, int(choice), fate=Fate.SPENT)


async def click_pick(click: Click, code: str, menu: str) -> None:
    await click_answer(click, code, "".join(click.chosen))


async def click_choices(click: Click, code: str, page: str) -> None:
    await click.turn(partial(outcome_reply, page=max(0, int(page))), inbox.review, code)


async def click_find(click: Click, code: str) -> None:
    """The form has the button's own id, so its answer comes back here."""
    if click.submitted:
        await click.turn(partial(outcome_reply, sought=click.typed), inbox.review, code)
        return
    asking = form("Find a row", click.data["custom_id"], "name", "Part of its name", max_length=100)
    await click.ask(asking)


async def click_cancel(click: Click, code: str) -> None:
    await click.do(dispatch.answer, code, None, fate=Fate.SPENT)


async def click_odds(click: Click, code: str) -> None:
    await click.do(inbox.review, code)


async def click_enter(click: Click, code: str, choice: str) -> None:
    """The form has the button's own id, so its answer comes back here."""
    if click.submitted:
        await click.do(dispatch.answer, code, int(choice), click.typed, fate=Fate.SPENT)
        return
    await click.ask(dice_form(click.data["custom_id"]))


async def click_decide(click: Click, key: str, tag: str, choice: str, secret: str) -> None:
    options = WhichChoice(tag=tag, choice=int(choice))
    request = Decide(key=key, options=options, secret=secret == "1")
    await click.request(request, fate=Fate.SPENT)


async def click_rerun(click: Click, code: str, choice: str) -> None:
    interaction, number = click.interaction, int(choice)
    who = interaction.guild_id or 0, interaction.user.id
    if rerun := await reruns.take(click.handler.database, code, *who):
        await run_again(interaction, Tap(rerun, Line(**rerun.commands[number])))
    else:
        await click_forgotten(click, code)


async def click_forgotten(click: Click, code: str) -> None:
    said = "That command has been run already, or I no longer have it. See `/history`."
    await click.say(said, fate=Fate.SPENT)
