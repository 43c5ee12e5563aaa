"""The commands that are the same in every system."""

from typing import Any

from discord import Interaction
from discord.ext import commands

from bot.cogs.desk import Desk, text
from bot.cogs.generated import CHARACTER, ROLLING, Option, command, options_of
from bot.core.options import tidy
from bot.service import odds, roll, suggestions, views
from bot.service.caller import Caller
from bot.service.play import PLAIN_CAST
from bot.store.engine import Database
from bot.ui.guide import help_reply, rules_reply
from bot.ui.history import history_reply
from bot.ui.outcomes import forecast_reply, thrown_reply
from bot.ui.sheets import party_reply, sheet_reply

SPELL = Option(str, "The spell's name", source=suggestions.SPELLS)
CASTING = {
    "spell": SPELL,
    "level": Option(int, "Its level or difficulty, if it is new to me"),
    "character": CHARACTER,
}
Given = dict[str, Any]


class Play(commands.Cog):
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        plan = options_of(odds.Plan) | {"spell": SPELL, "character": CHARACTER}
        whose = Option(str, "Whose (default: your own)", source=suggestions.ANYONE)
        ledger = {
            "character": Option(str, "Only this character's", source=suggestions.ANYONE),
            "entry": Option(str, "One entry in full, by its code", source=suggestions.IN_FORCE),
        }
        topic = Option(str, "One rule in full (default: a summary)", source=suggestions.TOPICS)
        expression = Option(str, "Such as 1d20 + 5, or 4d6kh3", required=True)
        self.__cog_app_commands__ = [
            command("cast", "Cast a spell, and pay its price", CASTING | ROLLING, self.cast),
            command(
                "odds",
                "The exact chances of a cast, rolling nothing",
                CASTING | {"modifier": ROLLING["modifier"]},
                self.odds,
            ),
            command("forecast", "Where days of casting would lead", plan, self.forecast),
            command("sheet", "One character in full", {"character": whose}, self.sheet),
            command("party", "Everyone at a glance, with what is due next", {}, self.party),
            command("history", "Every roll and change, newest first", ledger, self.history),
            command("rules", "This campaign's rules", {"topic": topic}, self.rules),
            command("help", "How to start, and what to type", {}, self.help),
            command(
                "roll",
                "Roll ordinary dice",
                {"expression": expression, "secret": Option(bool, "Only you see it")},
                self.roll,
            ),
        ]

    async def cast(self, interaction: Interaction, given: Given) -> None:
        await self.desk.act(interaction, PLAIN_CAST, given)

    async def odds(self, interaction: Interaction, given: Given) -> None:
        await self.desk.act(interaction, PLAIN_CAST, given | {"odds": True})

    async def forecast(self, interaction: Interaction, given: Given) -> None:
        typed = text(given.pop("character"))
        await self.desk.show(
            interaction, forecast_reply, odds.show_forecast, typed, tidy(given), draws=True
        )

    async def sheet(self, interaction: Interaction, given: Given) -> None:
        await self.desk.show(interaction, sheet_reply, views.sheet, text(given["character"]))

    async def party(self, interaction: Interaction, given: Given) -> None:
        await self.desk.show(interaction, party_reply, views.party)

    async def history(self, interaction: Interaction, given: Given) -> None:
        code = text(given["entry"])
        view, subject = (views.entry, code) if code else (views.history, text(given["character"]))
        await self.desk.show(interaction, history_reply, view, subject, draws=True)

    async def rules(self, interaction: Interaction, given: Given) -> None:
        await self.desk.show(interaction, rules_reply, views.rules, text(given["topic"]))

    async def help(self, interaction: Interaction, given: Given) -> None:
        await self.desk.show(interaction, help_reply, views.whereabouts)

    async def roll(self, interaction: Interaction, given: Given) -> None:
        async def throw(database: Database, caller: Caller) -> roll.Thrown:
            return roll.roll(given["expression"], private=bool(given["secret"]))

        await self.desk.show(interaction, thrown_reply, throw)
