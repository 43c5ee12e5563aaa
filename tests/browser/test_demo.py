"""The demo in a real browser. Run with `pytest -m browser`."""

import re
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import expect

from bot.demo import demo, system_for
from bot.rules import SYSTEMS
from bot.rules.house.library import PRESETS
from tests.browser.page import DESKTOP, PHONE, opened

pytestmark = pytest.mark.browser


@asynccontextmanager
async def playing(key="pathfinder", screen=PHONE):
    async with demo(key) as preview, opened(preview.url, *screen) as table:
        yield table


@pytest.mark.parametrize(
    ("key", "screen"),
    [("pathfinder", DESKTOP), *((key, PHONE) for key in (*SYSTEMS, *PRESETS))],
    ids=str,
)
async def test_doing_what_the_welcome_says(key, screen):
    async with playing(key, screen) as table:
        welcome = table.messages.last
        await expect(welcome).to_contain_text("Type each line below and press Enter")
        # In the order written: a line to type, or the viewer to change to.
        steps = await welcome.locator("li, strong:text-is('GM')").all_inner_texts()
        assert steps[0] == system_for(key).tips[0]
        assert "GM" in steps[:-1]
        viewer = "Player One"
        for step in steps:
            if step == "GM":
                await table.view_as(viewer := step)
                continue
            used = table.messages.filter(has_text=f"{viewer} used {step.split()[0]}")
            before = await used.count()
            await table.type(step)
            assert await used.count() > before, step


async def test_a_click_on_a_mention_puts_its_line_in_the_box():
    async with playing() as table:
        await table.messages.last.locator(".command-mention").first.click()
        await expect(table.composer).to_have_value("/cast spell:Fireball")
        await table.page.keyboard.press("Enter")
        await expect(table.messages.last).to_contain_text("vs DC 13")


async def test_a_player_casts_and_casts_again_and_the_gm_brings_a_dawn():
    async with playing() as table:
        await table.type("/cast spell:Lightning Bolt dice:7")
        await expect(table.messages.last).to_contain_text("= 12 vs DC 13, failed")
        await expect(table.messages.last).to_contain_text("Corruption 3 → 6")
        await table.click("Cast again")
        await expect(table.messages.last).to_contain_text("+ 5 − 1 corruption")
        await table.view_as("GM")
        await table.type('/pathfinder create name:"Odo: Jr" level:1 will:+2 ability:9 player:@GM')
        await expect(table.messages.last).to_contain_text("Odo: Jr")
        await table.type("/gm advance days:1")
        await expect(table.messages.last).to_contain_text("Dawn of day 1")
        # A quiet dawn and an eventful one word the roll differently.
        await expect(table.messages.last).to_contain_text(re.compile(r"Doorway(: d100| \d+)"))


async def test_the_gm_calls_for_a_roll_and_a_player_makes_it():
    async with playing() as table:
        await table.view_as("GM")
        await table.type("/cast spell:Web character:all call:True")
        post = table.messages.filter(has_text="The GM calls for a roll")
        await expect(post).to_contain_text("Still to roll: Mira")
        await table.view_as("Player One")
        await post.get_by_role("button", name="Roll", exact=True).click()
        await expect(post).to_contain_text("Rolled: Mira")


async def test_a_faulty_line_says_why_and_stays_to_be_mended():
    async with playing() as table:
        before = await table.messages.count()
        await table.enter("/cast spell:Haste secret:perhaps")
        await expect(table.fault).to_contain_text("secret takes True, False, yes or no")
        await expect(table.composer).to_have_value("/cast spell:Haste secret:perhaps")
        await table.at_rest()
        assert await table.messages.count() == before
        for _ in "perhaps":
            await table.page.keyboard.press("Backspace")
        await expect(table.fault).to_be_hidden()
        await table.type("true")
        await expect(table.messages.last).to_contain_text("Only you can see this")
        await table.type("Chat is still chat: 1/2")
        await expect(table.messages.last).to_contain_text("Chat is still chat: 1/2")


async def test_a_command_picked_from_the_list_is_answered_in_view():
    async with playing() as table:
        page = table.page
        await page.keyboard.type("/shee")
        await page.get_by_role("option").filter(has=page.get_by_text("/sheet", exact=True)).click()
        await table.answered(page.get_by_role("button", name="Send", exact=True).click)
        await expect(table.messages.last).to_contain_text("Player One used /sheet")


async def test_a_reader_can_scroll_back_until_the_next_reply():
    async with playing() as table:
        await table.type("/sheet")
        await table.page.mouse.move(200, 300)
        await table.page.mouse.wheel(0, -10_000)
        await expect(table.messages.first).to_be_in_viewport()
        await table.page.keyboard.type("/cast spell:Fireball")
        await expect(table.messages.first).to_be_in_viewport()
        await table.type("")
        await expect(table.messages.last).to_contain_text("Fireball")


async def test_a_cast_that_lacks_a_stat_opens_the_form_and_can_be_tried_again():
    async with playing("surge") as table:
        await table.view_as("GM")
        await table.type("/house use preset:margin")
        await table.view_as("Player One")
        await table.enter("/cast spell:Sleep level:1 dice:20")
        form = table.page.get_by_role("dialog")
        await form.get_by_role("textbox").fill("save 14")
        await form.get_by_role("button", name="Submit").click()
        await expect(table.messages.last).to_contain_text("14")
        await table.page.get_by_role("button", name="Try again").click()
        await expect(table.page.locator("#channel-message-list")).to_contain_text("vs 14+, passed")
