"""The reply to anything that was asked for: a result, a prompt, odds or a file."""

from functools import partial

from discord import ButtonStyle

from bot.core.events import words
from bot.core.text import escape, quote
from bot.core.text.labels import label
from bot.service.play.odds import ForecastFor, OddsFor, Reckoned
from bot.service.prompts.asking import half_rolled, open_choice
from bot.service.results import Asked, CallMade, Download, Notice, Outcome
from bot.store.records import Kind
from bot.ui.answered import DICE_STAND, WILL_WAIT
from bot.ui.buttons import button, prompt_rows
from bot.ui.charts import forecast_chart
from bot.ui.play.choices import choice_rows
from bot.ui.play.entries import report_reply
from bot.ui.play.forecast import forecast_lines
from bot.ui.play.next_steps import pace_rows
from bot.ui.play.odds import odds_lines
from bot.ui.posts.calls import call_reply
from bot.ui.posts.digest import advance_reply
from bot.ui.reply import Reply, Upload, card, note


def outcome_reply(outcome: Outcome | Reckoned, page: int = 0, sought: str = "") -> Reply:
    """`page` and `sought` say which part of a prompt's menu to show."""
    if isinstance(outcome, OddsFor):
        return _odds(outcome)
    if isinstance(outcome, ForecastFor):
        return _forecast(outcome)
    if isinstance(outcome, CallMade):
        return call_reply(outcome)
    if isinstance(outcome, Notice):
        return note(outcome.text, private=outcome.private)
    if isinstance(outcome, Asked):
        return _prompt(outcome, page, sought)
    return advance_reply(outcome) if outcome.entry.kind == Kind.ADVANCE else report_reply(outcome)


def _prompt(asked: Asked, page: int, sought: str) -> Reply:
    prompt = asked.prompt
    lines = [*filter(None, [asked.remark]), *prompt.about]
    if asked.odds:
        heading = f"Odds of {label(asked.risk or '')}" if len(prompt.choices) > 1 else "Odds"
        lines += ["", f"__{heading}__", *odds_lines(asked.odds)]
    if asked.others:
        lines += ["", *asked.others]
    may_cancel = not half_rolled(prompt)
    if not open_choice(prompt):
        rows = prompt_rows(prompt, asked.likely, may_cancel=may_cancel)
        return card(lines, footer=WILL_WAIT, rows=rows)
    rows = choice_rows(asked, page, sought, may_cancel=may_cancel)
    if sought and not rows[1:]:
        lines.append(f"No row has {quote(sought)} in its name.")
    if asked.for_others:
        return card([*lines, "A GM makes this choice. It waits in their `/gm inbox`."], rows=rows)
    return card(lines, footer=WILL_WAIT if may_cancel else DICE_STAND, rows=rows)


def _odds(found: OddsFor) -> Reply:
    headline = words(found.odds.headline) if found.odds.headline else ""
    name = f"**{escape(found.name)}** " if found.name else ""
    lines = [f"{name}{headline}".strip(), *odds_lines(found.odds)]
    verb = "Cast it" if found.of_a_cast else "Roll it"
    go = button(verb, "go", found.asked.campaign_id, found.asked.code, style=ButtonStyle.primary)
    return card(lines, title="Odds", footer="Exact. Nothing was rolled.", rows=[[go]])


def _forecast(found: ForecastFor) -> Reply:
    reply = card(forecast_lines(found.forecast), title=f"Forecast for {escape(found.name)}")
    reply.rows = pace_rows(found.asked, found.forecast)
    reply.chart = partial(forecast_chart, found.name, found.forecast)
    return reply


def download_reply(download: Download) -> Reply:
    return Reply(text=download.text, files=[Upload(download.filename, download.data)])
