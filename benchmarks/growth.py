"""Commands on a ledger, beside the same commands on one a tenth as long."""

from collections import defaultdict
from contextlib import AsyncExitStack

from benchmarks.gateway import Gateway, gateway
from benchmarks.scratch import count, scratch, url_of
from benchmarks.seeding import seed
from benchmarks.template import CASTS, FOUNDED, GM, LEDGER, PARTY, Template, place
from benchmarks.timing import Figures, median_ms, require, timed
from bot.service import views
from bot.service.caller import Caller
from bot.store.schema import entries

_WARM_UP = 10
# A chart takes far longer than the rest of a round, so few rounds draw one.
_CHART_EVERY = 10
Times = dict[str, list[float]]


async def measure(postgres: str | None, template: Template, size: int, rounds: int) -> Figures:
    """A ledger grows in two ways: more campaigns, or longer ones. The worst of all counts."""
    copies = size // LEDGER
    shapes = {
        "many_campaigns": [(copies // 10, 1), (copies, 1)],
        "one_campaign": [(1, copies // 10), (1, copies)],
    }
    found = {
        name: await _compare(postgres, template, pair, rounds) for name, pair in shapes.items()
    }
    worst = max(row["ratio"] for shape in found.values() for row in shape.values())
    return {"growth_ratio": worst, "growth": found}


async def _compare(
    postgres: str | None, template: Template, pair: list[tuple[int, int]], rounds: int
) -> Figures:
    sides: list[tuple[Gateway, int, Times]] = []
    async with AsyncExitStack() as stack:
        for size, ledgers in pair:
            database = await stack.enter_async_context(scratch(postgres))
            await seed(database, [template], size, ledgers=ledgers)
            require(await count(database, entries) == size * ledgers * LEDGER, "a short ledger")
            discord = await stack.enter_async_context(gateway(url_of(database)))
            sides.append((discord, size, defaultdict(list)))
        for n in range(-_WARM_UP, rounds):
            # Whichever side goes second finds the processor's caches warm, so they swap.
            for discord, size, times in sides[:: 1 if (n + n // _CHART_EVERY) % 2 else -1]:
                campaign = (n + _WARM_UP) * size // (rounds + _WARM_UP) + 1
                await _round(discord, campaign, n, times if n >= 0 else defaultdict(list))
        for discord, _, _ in sides:
            undone = await count(discord.bot.database, entries, entries.c.kind == "undo")
            require(undone == _WARM_UP + rounds, "an undo was lost")
    small, large = ({name: median_ms(each) for name, each in side[2].items()} for side in sides)
    return {
        name: {"ratio": large[name] / small[name], "small_ms": small[name], "large_ms": large[name]}
        for name in small
    }


async def _round(discord: Gateway, campaign: int, n: int, times: Times) -> None:
    player, gm = place(campaign, n % PARTY), place(campaign, GM)
    times["cast"].append(await discord.time(player, "cast", "Cast again", **CASTS["pathfinder"]))
    times["sheet"].append(await discord.time(player, "sheet", "Corruption"))
    times["undo"].append(await discord.time(gm, "gm undo", "Undone"))
    # The chart would hide a slow query, so the reading is also timed alone.
    caller = Caller(player.guild, (player.channel,), player.user, "", FOUNDED)
    times["history_reading"].append(await timed(views.history(discord.bot.database, caller, None)))
    if n % _CHART_EVERY == 0:
        times["history"].append(await discord.time(player, "history", "chart.png"))
