"""The demo's page in Chromium, used as a person would use it."""

import os
import shlex
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

CHROMIUM = os.environ.get("CHROMIUM", "/usr/bin/chromium")
expect.set_options(timeout=30_000)


class DemoPage:
    def __init__(self, page):
        self.page = page

    @property
    def messages(self):
        return self.page.locator("#channel-message-list > article")

    async def view_as(self, name):
        await self._ready()
        [viewer] = await self.page.get_by_label("Viewing as").select_option(label=name)
        # The switch empties the composer, so nothing may be typed until it is done.
        await self.page.wait_for_function("id => simcordPreview.viewerId === id", arg=viewer)

    async def _ready(self):
        # Autocomplete's answer replaces whatever list is open when it comes.
        await self.page.wait_for_function(
            "() => simcordPreview.ready"
            " && simcordPreview.commandPicker.autocomplete.state !== 'loading'"
        )

    async def type(self, line):
        """Pick the command, fill in each option, and send it."""
        page, words = self.page, shlex.split(line)
        name = " ".join(word for word in words if ":" not in word)
        await self._ready()
        await page.locator("#channel-composer-input").fill(name)
        await page.get_by_role("option").filter(has=page.get_by_text(name, exact=True)).click()
        for option, value in (word.split(":", 1) for word in words if ":" in word):
            await self._fill(option, value)
        await self._answered(page.get_by_role("button", name="Send", exact=True).click)

    async def _fill(self, option, value):
        page = self.page
        field = page.locator(
            f'input[aria-label="{option}"], input[aria-label="{option}, required"]'
        )
        await self._ready()
        if not await field.count():
            await page.locator(".command-ghost").click()
            await page.get_by_role("option", name=f"{option} …", exact=True).click()
        await field.fill(value)

    async def click(self, label):
        await self._answered(self.page.get_by_role("button", name=label, exact=True).last.click)

    async def _answered(self, act):
        await self._ready()
        before = await self.messages.last.inner_text()
        await act()
        await expect(self.messages.last).not_to_have_text(before, use_inner_text=True)


@asynccontextmanager
async def opened(url, width=1100, height=800):
    async with async_playwright() as playwright:
        # Chromium's sandbox cannot start as root, which is how containers run tests.
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=["--no-sandbox"])
        page = await browser.new_page(viewport={"width": width, "height": height})
        await page.goto(url)
        yield DemoPage(page)
        await browser.close()
