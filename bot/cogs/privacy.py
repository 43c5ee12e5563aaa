"""/privacy"""

from discord import ButtonStyle, Interaction, app_commands
from discord.ext import commands

from bot.cogs.desk import Desk
from bot.core.scene import CONFIRM
from bot.service import privacy
from bot.ui.buttons import button
from bot.ui.outcomes import download_reply
from bot.ui.reply import card

WARNING = (
    "Erase your name, your id and your characters, with their history, in **every server**?",
    "Nobody can undo this. You also stop being a GM. `/privacy export` gives you a copy first.",
)


class Privacy(commands.GroupCog, name="privacy", description="What the bot holds about you"):
    def __init__(self, desk: Desk) -> None:
        self.desk = desk

    @app_commands.command(description="Get everything that is held about you")
    async def export(self, interaction: Interaction) -> None:
        await self.desk.show(interaction, download_reply, privacy.export)

    @app_commands.command(description="Erase everything that is held about you, after asking")
    async def delete(self, interaction: Interaction) -> None:
        # To store this prompt would be to hold one more thing about them.
        row = [button(CONFIRM, "erase", 0, style=ButtonStyle.danger), button("Cancel", "keep", 0)]
        await interaction.response.send_message(
            **card(WARNING, rows=[row]).arguments(), ephemeral=True
        )
