"""/table"""

from functools import partial

import discord
from discord import Interaction, app_commands
from discord.ext import commands

from bot.cogs.autocomplete import completes
from bot.cogs.clicks import Click
from bot.cogs.handler import Handler, download
from bot.cogs.respond import Fate
from bot.core.errors import Refusal
from bot.core.options import tidy
from bot.core.tables.limits import FILE_TOO_LARGE, MAX_UPLOAD
from bot.service import suggestions
from bot.service.access.caller import Caller
from bot.service.manage import table_rolls, tables
from bot.store.engine import Database
from bot.ui import buttons
from bot.ui.manage.tables import change_reply, table_reply, table_roll_reply, tables_reply
from bot.ui.outcomes import download_reply

TABLES = completes(suggestions.TABLES)
WHICH = "Which table"


class Tables(commands.GroupCog, name="table", description="GM: this campaign's tables and lists"):
    def __init__(self, handler: Handler) -> None:
        self.handler = handler

    @app_commands.command(name="list", description="Every table, and whose it is")
    async def list_tables(self, interaction: Interaction) -> None:
        await self.handler.show(interaction, tables_reply, tables.listing)

    @app_commands.command(description="Read a table")
    @app_commands.describe(table=WHICH)
    @app_commands.autocomplete(table=TABLES)
    async def show(self, interaction: Interaction, table: str) -> None:
        await self.handler.show(interaction, table_reply, tables.show, table)

    @app_commands.command(description="Roll on a table, changing no sheet")
    @app_commands.describe(table=WHICH, dice="The faces that you rolled", secret="Only you see it")
    @app_commands.autocomplete(table=TABLES)
    async def roll(
        self, interaction: Interaction, table: str, dice: str | None, secret: bool = False
    ) -> None:
        await self.handler.show(
            interaction, table_roll_reply, table_rolls.roll, table, dice, secret
        )

    @app_commands.command(description="Change, add or remove one row")
    @app_commands.describe(
        table=WHICH,
        row="Its number or its name",
        name="A new name",
        description="A new description, or - for none",
        effect="A new effect, or - for none",
        details="The table's other columns, such as cr=3, hd=4",
        then="Tables to draw from next, such as phobias or again, again. Or - for none",
        bonus="What its mark adds to saves and checks, such as -2. Or 0 for none",
        remove="True takes the row out",
    )
    @app_commands.autocomplete(table=TABLES, row=completes(suggestions.ROWS))
    async def edit(
        self,
        interaction: Interaction,
        table: str,
        row: str,
        name: str | None,
        description: str | None,
        effect: str | None,
        details: str | None,
        then: str | None,
        bonus: int | None,
        remove: bool = False,
    ) -> None:
        cells = {"name": name, "description": description, "effect": effect, "details": details}
        given = tidy(cells | {"then": then, "bonus": bonus}) | {"row": row, "remove": remove}
        await self.handler.show(interaction, change_reply, tables.edit, table, given)

    @app_commands.command(description="Get a table as a CSV file")
    @app_commands.describe(table=WHICH)
    @app_commands.autocomplete(table=TABLES)
    async def export(self, interaction: Interaction, table: str) -> None:
        await self.handler.show(interaction, download_reply, tables.export, table)

    @app_commands.command(description="Go back to the bundled table, or remove one you added")
    @app_commands.describe(table=WHICH)
    @app_commands.autocomplete(table=TABLES)
    async def reset(self, interaction: Interaction, table: str) -> None:
        await self.handler.do(interaction, tables.reset, table)

    @app_commands.command(name="import", description="Replace a table with your own, or add one")
    @app_commands.describe(
        table="Which table, or a name for a new one",
        file="A spreadsheet, text or a tabletop's export. Leave it out to paste the rows",
        merge="True adds to a list, and replaces rows of the same name",
    )
    @app_commands.autocomplete(table=TABLES)
    async def import_table(
        self,
        interaction: Interaction,
        table: str,
        file: discord.Attachment | None,
        merge: bool = False,
    ) -> None:
        if file is None:
            await self._ask_for_rows(interaction, table, merge)
            return

        async def upload(
            database: Database, caller: Caller
        ) -> tables.Changed | tables.Alternatives:
            if file.size > MAX_UPLOAD:
                raise Refusal(FILE_TOO_LARGE)
            return await tables.upload(database, caller, table, await download(file), merge)

        await self.handler.show(interaction, change_reply, upload)

    async def _ask_for_rows(self, interaction: Interaction, table: str, merge: bool) -> None:
        async def form(caller: Caller) -> discord.ui.Modal:
            where = await tables.destination(self.handler.database, caller, table, merge)
            return _paste_form("merge" if merge else "paste", *where)

        await self.handler.open_form(interaction, form)


def _paste_form(verb: str, campaign_id: int, table: str) -> discord.ui.Modal:
    """A command's options hold one line, so rows are pasted into a form."""
    box = {"style": discord.TextStyle.paragraph, "placeholder": "1-50 Gills\n51-00 Antlers"}
    custom_id = f"{verb}:{campaign_id}:{table}"
    return buttons.form("Paste a table", custom_id, "text", "One row a line", "", **box)


async def click_paste(click: Click, *name: str) -> None:
    table, merge = ":".join(name), click.verb == "merge"
    if click.submitted:
        await click.show(change_reply, tables.upload, table, click.typed, merge)
    else:
        await click.ask(_paste_form(click.verb, click.campaign_id or 0, table))


async def click_retable(click: Click, tag: str, code: str, place: str) -> None:
    await click.show(change_reply, tables.choose, tag, code, int(place), fate=Fate.SPENT)


async def turn_table(click: Click, tag: str, page: int) -> None:
    await click.turn(partial(table_reply, page=page), tables.show, tag)
