"""The real process, with real signals, against a Discord on loopback."""

import asyncio
import os
import signal
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import aiohttp
import pytest
from aiohttp.test_utils import TestServer, unused_port

from tests.operating.data import FILE, TOKEN, files, sql
from tests.operating.gateway import INTERACTION_TOKEN, Gateway

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")
ROOT = Path(__file__).parents[2]
# Only so that a hang fails.
PATIENCE = 120
LAUNCH = """
import sys, discord, yarl
from bot.cli import app
address = sys.argv.pop(1)
if "demo" not in sys.argv:
    discord.http.Route.BASE = f"{address}api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(address)
app()
"""


class Process:
    def __init__(self, child):
        self.child, self.output = child, ""

    async def says(self, words):
        while words not in self.output:
            line = await asyncio.wait_for(self.child.stdout.readline(), PATIENCE)
            assert line, self.output
            self.output += line.decode()

    async def exit_code(self):
        rest, _ = await asyncio.wait_for(self.child.communicate(), PATIENCE)
        self.output += rest.decode()
        assert "Traceback" not in self.output, self.output
        assert "Unclosed" not in self.output, self.output
        return self.child.returncode


@pytest.fixture
def gateway():
    return Gateway()


@pytest.fixture
async def start(gateway):
    children = []

    async def start(*arguments, **settings):
        environment = os.environ | {"PYTHONPATH": str(ROOT), "DISCORD_TOKEN": TOKEN} | settings
        environment.pop("PYTHONUNBUFFERED", None)
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", LAUNCH, str(server.make_url("/")), *arguments),
            env=environment,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        children.append(child)
        return Process(child)

    async with TestServer(gateway.app) as server:
        yield start
        for child in children:
            if child.returncode is None:
                child.kill()
                await child.wait()


async def health_becomes(status, port):
    async with asyncio.timeout(PATIENCE), aiohttp.ClientSession() as session:
        while True:
            async with session.get(f"http://127.0.0.1:{port}/health") as answer:
                if answer.status == status:
                    return await answer.json()
            await asyncio.sleep(0.1)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
async def test_a_signal_finishes_the_command_in_hand(start, gateway, stop):
    port = unused_port()
    bot = await start(DISCORD_TOKEN=f'"Bot {TOKEN}" ', LOG_LEVEL="DEBUG", HEALTH_PORT=str(port))
    await bot.says("Invite the bot")
    assert (await health_becomes(200, port))["ok"]
    with closing(sqlite3.connect(FILE)) as other:
        other.execute("BEGIN IMMEDIATE")
        await gateway.create_campaign()
        await asyncio.wait_for(gateway.acknowledged.wait(), PATIENCE)
        bot.child.send_signal(stop)
        await bot.says("Stopping")
    assert await bot.exit_code() == 0
    assert sql(FILE, "SELECT name FROM campaigns") == [("Ashes",)]
    assert "Ashes" in "".join(gateway.said)
    assert "DEBUG" in bot.output
    for unwanted in (TOKEN, INTERACTION_TOKEN, "Ashes", "voice", "WARNING"):
        assert unwanted not in bot.output


async def test_a_running_bot_can_be_backed_up_and_not_restored(start, command):
    bot = await start()
    await bot.says("Invite the bot")
    assert (await command("backup", "saved.db")).exit_code == 0
    assert "Stop the bot" in (await command("restore", "saved.db")).stderr
    bot.child.kill()
    await bot.exit_code()
    assert (await command("restore", "saved.db")).exit_code == 0


async def test_a_rejected_token_gives_the_steps(start, gateway):
    bot = await start(DISCORD_TOKEN="an.old.one", LOG_LEVEL="DEBUG")
    assert await bot.exit_code() == 1
    assert "Discord rejected DISCORD_TOKEN" in bot.output
    assert "Reset Token" in bot.output
    assert "an.old.one" not in bot.output


async def test_a_demand_for_shards_names_the_setting(start, gateway):
    gateway.close_code = 4011
    bot = await start()
    assert await bot.exit_code() == 1
    assert "Raise SHARD_COUNT" in bot.output


async def test_with_few_logins_left_it_waits_and_can_still_be_stopped(start, gateway):
    gateway.logins_left, port = 3, unused_port()
    bot = await start(HEALTH_PORT=str(port))
    await bot.says("Only 3 of today's 1000 logins are left")
    report = await health_becomes(503, port)
    assert (report["gateway"], report["database"]) == (False, True)
    bot.child.terminate()
    assert (await bot.exit_code(), gateway.logins) == (0, 0)


async def test_the_demo_prints_its_address_at_once_and_stops_cleanly(start):
    demo = await start("demo", "--no-browser", DISCORD_TOKEN="")
    await demo.says("http://127.0.0.1:")
    demo.child.send_signal(signal.SIGINT)
    assert await demo.exit_code() == 0
    assert "WARNING" not in demo.output
    assert files() == {}
