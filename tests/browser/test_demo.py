"""The demo in a real browser. Run with `pytest -m browser`."""

import pytest
from playwright.async_api import expect

from bot.demo import demo
from bot.rules import SYSTEMS
from tests.browser.page import opened


@pytest.mark.browser
async def test_a_player_casts_and_casts_again_and_the_gm_brings_a_dawn():
    async with demo(SYSTEMS["pathfinder"]) as preview, opened(preview.url) as table:
        await expect(table.messages.last).to_contain_text("This is the real bot")
        await table.type("/cast spell:Fireball dice:7")
        await expect(table.messages.last).to_contain_text("= 12 vs DC 13, failed")
        await expect(table.messages.last).to_contain_text("Corruption 3 → 6")
        await table.click("Cast again")
        await expect(table.messages.last).to_contain_text("+ 5 − 1 corruption")
        await table.view_as("GM")
        await table.type("/gm advance days:1")
        await expect(table.messages.last).to_contain_text("Doorway: d100")
