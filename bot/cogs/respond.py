"""Answering an interaction in time, to the right people, whatever goes wrong."""

import asyncio
import logging
from collections.abc import Awaitable
from dataclasses import replace
from enum import Enum, auto
from typing import Any, TypeVar

import discord

from bot.service import progress
from bot.ui.answered import answered, as_new, asks_nothing_else
from bot.ui.failures import SEND_ERRORS, explain, named
from bot.ui.handing_back import filled_in, hand_back, refilled
from bot.ui.reply import Reply, note

log = logging.getLogger(__name__)
# Discord allows 3 seconds. After this long, say that the answer is coming.
PATIENCE = 1.5
_PROGRESS_SECONDS = 2
UNDELIVERED = "Discord did not take my reply. Check `/history` before you try again."
T = TypeVar("T")


class Fate(Enum):
    """What a click does to the message that was clicked."""

    KEPT = auto()
    # Its row of buttons has done its work.
    SPENT = auto()
    # The reply replaces it, if nobody else can see it.
    TURNED = auto()
    # Its menu keeps what was ticked.
    TICKED = auto()
    # Its menu is cleared for another choice.
    RESET = auto()


async def respond(
    interaction: discord.Interaction, work: Awaitable[Reply], fate: Fate = Fate.KEPT
) -> int | None:
    """Send the reply, and return the id of its message if that is public.

    Discord makes a reply public or private when we first respond, but we know which it should be
    only once the work is done. So slow work is deferred privately, and a public result follows.
    """
    watched = progress.watch()
    task = asyncio.ensure_future(work)
    await asyncio.wait([task], timeout=PATIENCE)
    # Deferring a click makes no message, so there is nowhere to show its progress.
    if not task.done() and await defer(interaction) and interaction.message is None:
        await _narrate(interaction, task, watched)
    try:
        reply = await task
    except Exception as error:  # noqa: BLE001 - `explain` is the handler
        reply = replace(explain(error), refused=True)
    if reply.refused and fate is not Fate.RESET:
        fate = Fate.KEPT
    if reply.refused:
        hand_back(reply, interaction.custom_id or "", filled_in(interaction))
    try:
        message_id = await _send(interaction, reply, fate)
    except Exception as error:  # noqa: BLE001 - `explain` is the handler
        # Say something, or the player will think that nothing happened, and roll again.
        if isinstance(error, SEND_ERRORS):
            _note_failure(error)
            reply = note(UNDELIVERED)
        else:
            reply = explain(error)
        message_id = await _quietly(_send(interaction, reply, Fate.KEPT))
    if reply.aside:
        await add_aside(interaction, reply.aside)
    return None if reply.private else message_id


async def ask(interaction: discord.Interaction, form: discord.ui.Modal) -> None:
    await interaction.response.send_modal(refilled(form, interaction))


async def redraw(interaction: discord.Interaction, reply: Reply) -> None:
    """Replace the message that a click has already edited."""
    await _quietly(_edit(interaction, reply.in_place()))


async def add_aside(interaction: discord.Interaction, aside: Reply) -> bool:
    """Returns whether Discord has taken it."""
    return interaction.response.is_done() and bool(await _quietly(_follow(interaction, aside)))


async def _narrate(
    interaction: discord.Interaction, task: asyncio.Future[Reply], watched: progress.Progress
) -> None:
    said = ""
    while not task.done():
        if watched.doing != said:
            said = watched.doing
            await _quietly(interaction.edit_original_response(content=f"{said}…"))
        await asyncio.wait([task], timeout=_PROGRESS_SECONDS)


async def _quietly(sending: Awaitable[T]) -> T | None:
    """What was committed stays committed, whether or not Discord takes the reply."""
    try:
        return await sending
    except SEND_ERRORS as error:
        _note_failure(error)
        return None


def _note_failure(error: Exception) -> None:
    log.warning("A reply was not delivered: %s", named(error))


async def defer(interaction: discord.Interaction) -> bool:
    """Returns whether Discord has taken it."""
    if not interaction.response.is_done():
        thinking = interaction.message is None
        await _quietly(interaction.response.defer(ephemeral=True, thinking=thinking))
    return interaction.response.is_done()


async def _send(interaction: discord.Interaction, reply: Reply, fate: Fate) -> int | None:
    clicked = interaction.message
    if clicked and fate is Fate.TICKED:
        await _quietly(_edit(interaction, {"view": _as_ticked(interaction, clicked)}))
    elif clicked and fate is Fate.RESET:
        await _quietly(_edit(interaction, as_new(clicked)))
    elif clicked and fate is not Fate.KEPT:
        used = interaction.custom_id or ""
        alone = fate is Fate.TURNED or asks_nothing_else(clicked, used)
        if clicked.flags.ephemeral and reply.private and alone:
            await _edit(interaction, reply.in_place())
            return None
        if fate is Fate.SPENT:
            await _quietly(_edit(interaction, answered(clicked, used)))
    if fate is Fate.TURNED:
        # One reader's page is nobody else's business.
        reply.private = True
    if reply.form and not interaction.response.is_done():
        await interaction.response.send_modal(reply.form)
        return await _follow(interaction, reply)
    if not interaction.response.is_done():
        sent = await interaction.response.send_message(**reply.arguments(), ephemeral=reply.private)
        return sent.message_id
    if clicked:
        return await _follow(interaction, reply)
    if reply.private:
        await _edit(interaction, reply.in_place())
        return None
    # Until the deferred message is edited, a follow-up would take its place, and be private.
    await interaction.edit_original_response(content="Done.")
    message_id = await _follow(interaction, reply)
    await _quietly(interaction.delete_original_response())
    return message_id


async def _edit(interaction: discord.Interaction, arguments: dict[str, Any]) -> None:
    if interaction.response.is_done():
        await interaction.edit_original_response(**arguments)
    else:
        await interaction.response.edit_message(**arguments)


async def _follow(interaction: discord.Interaction, reply: Reply) -> int:
    sent = await interaction.followup.send(**reply.arguments(), ephemeral=reply.private, wait=True)
    return int(sent.id)


def _as_ticked(interaction: discord.Interaction, clicked: discord.Message) -> discord.ui.View:
    data: dict[str, Any] = dict(interaction.data or {})
    view = discord.ui.View.from_message(clicked, timeout=None)
    assert isinstance(view, discord.ui.View)
    for item in view.children:
        if isinstance(item, discord.ui.Select) and item.custom_id == interaction.custom_id:
            for option in item.options:
                option.default = option.value in data["values"]
    view.stop()
    return view
