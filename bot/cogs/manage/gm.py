"""/gm"""

from functools import partial

from discord import Interaction, app_commands
from discord.ext import commands

from bot.cogs.autocomplete import completes
from bot.cogs.clicks import Click
from bot.cogs.generated import action_command
from bot.cogs.handler import Handler, text
from bot.cogs.playing.whispers import whisper_command
from bot.cogs.respond import Fate
from bot.core.options import declared, from_form
from bot.rules import SYSTEMS
from bot.rules.shared import corrections
from bot.service import inbox, offers, suggestions
from bot.service.clock import dawns
from bot.service.manage import characters
from bot.service.manage.revealing import reveal
from bot.service.play.actions import find_action
from bot.service.requests import Act, Advance, Amend, Amendments, Days, Undo, WhichEntry
from bot.ui.buttons import TITLE_LIMIT, add_box, form
from bot.ui.manage.inbox import inbox_reply, revealed_reply
from bot.ui.reply import fit

ANYONE = completes(suggestions.ANYONE)


class GameMaster(commands.GroupCog, name="gm", description="Adjudicate, correct and pass time"):
    def __init__(self, handler: Handler) -> None:
        self.handler = handler
        assert self.app_command
        marks = app_commands.Group(name="mutation", description="Marks, insanities and afflictions")
        tables = {"name": suggestions.ROWS, "table": suggestions.TABLES}
        marks.add_command(action_command(handler, corrections.ADD_MARK, None, **tables))
        marks.add_command(action_command(handler, corrections.REMOVE_MARK))
        for made in (
            action_command(handler, corrections.SET),
            action_command(handler, corrections.ADJUST),
            action_command(handler, corrections.CONDITION, name=suggestions.CONDITIONS),
            marks,
            whisper_command(handler),
        ):
            self.app_command.add_command(made)

    @app_commands.command(description="Take back the latest entry, or any other")
    @app_commands.describe(
        character="The latest entry about this character", entry="An entry's code, from /history"
    )
    @app_commands.autocomplete(character=ANYONE, entry=completes(suggestions.IN_FORCE))
    async def undo(
        self, interaction: Interaction, character: str | None, entry: str | None
    ) -> None:
        request = Undo(character=text(character), options=WhichEntry(entry=text(entry) or ""))
        await self.handler.request(interaction, request)

    @app_commands.command(description="Correct a cast, keeping its dice")
    @app_commands.describe(
        entry="Which cast (default: the latest)",
        level="The right level",
        modifier="The right bonus or penalty",
        spell="The right spell",
        character="The latest cast by this character",
    )
    @app_commands.autocomplete(
        entry=completes(suggestions.CASTS), spell=completes(suggestions.SPELLS), character=ANYONE
    )
    async def amend(
        self,
        interaction: Interaction,
        entry: str | None,
        level: int | None,
        modifier: int | None,
        spell: str | None,
        character: str | None,
    ) -> None:
        options = Amendments(
            entry=text(entry) or "", level=level, modifier=modifier, spell=text(spell)
        )
        request = Amend(character=text(character), options=options)
        await self.handler.request(interaction, request)

    @app_commands.command(description="Pass days now, with a dawn for each")
    @app_commands.rename(resting="except")
    @app_commands.describe(
        days="How many, up to 365",
        dice="Faces that you rolled yourself, in order",
        resting="Characters who take no dawns, with commas",
        stop="True ends with the first day on which something happens",
    )
    @app_commands.autocomplete(resting=completes(suggestions.SEVERAL))
    async def advance(
        self,
        interaction: Interaction,
        days: int,
        dice: str | None,
        resting: str | None,
        stop: bool = False,
    ) -> None:
        options = Days(days=days, excepted=text(resting), stop=stop)
        await self.handler.request(
            interaction, Advance(options=options, dice=text(dice)), in_thread=True
        )

    @app_commands.command(description="Stop the daily dawn. Paused days are skipped")
    async def pause(self, interaction: Interaction) -> None:
        await self.handler.do(interaction, dawns.pause, True)

    @app_commands.command(description="Start the daily dawn again")
    async def resume(self, interaction: Interaction) -> None:
        await self.handler.do(interaction, dawns.pause, False)

    @app_commands.command(name="inbox", description="Secrets, prompts and open decisions")
    async def show_inbox(self, interaction: Interaction) -> None:
        await self.handler.show(interaction, inbox_reply, inbox.show)

    @app_commands.command(description="Show everyone a secret roll, condition or character")
    @app_commands.describe(
        character="A hidden character, or one with a secret condition", entry="A secret roll"
    )
    @app_commands.autocomplete(character=ANYONE, entry=completes(suggestions.SECRETS))
    async def reveal(
        self, interaction: Interaction, character: str | None, entry: str | None
    ) -> None:
        await self.handler.show(interaction, revealed_reply, reveal, text(entry), text(character))

    @app_commands.command(description="Make a character exist only for GMs")
    @app_commands.describe(character="Which character")
    @app_commands.autocomplete(character=ANYONE)
    async def hide(self, interaction: Interaction, character: str) -> None:
        await self.handler.do(interaction, characters.hide, character)


async def turn_inbox(click: Click, _: str, page: int) -> None:
    await click.turn(partial(inbox_reply, page=page), inbox.show)


async def click_dismiss(click: Click, code: str) -> None:
    await click.turn(inbox_reply, inbox.dismiss, code, False)


async def click_clear(click: Click, code: str) -> None:
    await click.turn(inbox_reply, inbox.dismiss, code, True)


async def click_reveal(click: Click, code: str) -> None:
    await click.show(revealed_reply, reveal, code, fate=Fate.SPENT)


async def click_unveil(click: Click, key: str, tag: str = "") -> None:
    await click.show(revealed_reply, reveal, None, None, key, tag, fate=Fate.SPENT)


async def click_act(click: Click, key: str, system: str, name: str, *asks: str) -> None:
    """One of a system's actions. A form first asks for the options in `asks`."""
    action = find_action(SYSTEMS[system], name)
    if asks and not click.submitted:
        fields = declared(action.options)
        first, *rest = ((ask, fit(fields[ask].description or ask, TITLE_LIMIT)) for ask in asks)
        asking = form(fit(action.summary, TITLE_LIMIT), click.data["custom_id"], *first)
        for box in rest:
            add_box(asking, *box)
        await click.ask(asking)
        return
    options = from_form(action.options, click.filled) if asks else {}
    request = Act(action=name, system=system, key=key, options=options)
    await click.request(request, fate=Fate.SPENT)


async def click_end(click: Click, key: str, tag: str) -> None:
    await click.do(offers.end_condition, key, tag, fate=Fate.SPENT)


async def click_repost(click: Click) -> None:
    await click.do(inbox.retry_posts)


async def click_undo(click: Click, code: str) -> None:
    await click.request(Undo(options=WhichEntry(entry=code)), fate=Fate.SPENT)
