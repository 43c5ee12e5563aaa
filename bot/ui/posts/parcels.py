"""What the courier posts: digests, the GMs' feed, reminders, and a reply's public part."""

from discord import ButtonStyle

from bot.core.text import count, escape
from bot.service.access.viewer import EVERYONE, GMS, Viewer
from bot.service.clock.daybreak import CATCH_UP_LIMIT
from bot.service.ledger.feed import for_the_feed
from bot.service.ledger.grave import grave_events, grave_in_secret
from bot.service.manage.feed_readers import OPEN_CHANNEL
from bot.service.play.waiting_rolls import wants_dice
from bot.service.posts.addressing import Reminder
from bot.service.posts.delivery import Parcel
from bot.service.prompts.asking import open_choice
from bot.service.results import Report
from bot.store.records import Entry, Kind
from bot.ui.buttons import prompt_row
from bot.ui.pings import ping, ping_gms
from bot.ui.play.choices import choice_buttons, show_button
from bot.ui.play.entries import decisions_after, entry_lines, event_lines, report_reply
from bot.ui.posts.digest import advance_digest, digest, shown
from bot.ui.reply import Reply, card, note
from bot.ui.whispers import answer_card


def parcel_reply(parcel: Parcel, *, secrets: bool, why_not: str = OPEN_CHANNEL) -> Reply | None:
    """None when nothing is left to report. Only the feed ever holds secrets."""
    if parcel.kind == "digest":
        return _dawns(parcel, EVERYONE)
    feed = parcel.kind == "feed"
    if parcel.whisper:
        return answer_card(parcel.whisper) if feed and secrets else None
    if parcel.reminders:
        [reminder] = parcel.reminders
        return _reminder(reminder) if reminder.public or (feed and secrets) else None
    if not parcel.entries:
        return None
    return _feed(parcel, secrets, why_not) if feed else _public_part(parcel)


def _public_part(parcel: Parcel) -> Reply | None:
    entry = parcel.entries[0]
    if entry.kind == Kind.DAWN:
        return _alarm(parcel)
    if entry.kind == Kind.ADVANCE:
        return advance_digest(entry, EVERYONE)
    by_gm = parcel.carried or bool(entry.actor and entry.actor.gm)
    reply = report_reply(parcel.report or Report(entry, EVERYONE), by_gm=by_gm)
    return ping(reply, _concerned(entry)) if parcel.carried else reply


def _concerned(entry: Entry) -> list[int]:
    """The players who have a choice to make, or whose character something alarming befell."""
    asked = [one.character for one in decisions_after([entry], EVERYONE) if not one.kind.gm]
    struck = [
        change.character
        for change in entry.changes
        if change.character and any(event.pings for event in shown(entry, change, EVERYONE))
    ]
    return [character.player_id for character in (*asked, *struck) if character.player_id]


def _alarm(parcel: Parcel) -> Reply | None:
    """With `report: off`, a dawn posts only its grave events."""
    grave = [entry for entry in parcel.entries if grave_events(entry, EVERYONE)]
    lines = [line for entry in grave for line in grave_lines(entry, EVERYONE)]
    lines.append("GM: see `/gm inbox`.")
    return ping_gms(card(lines, private=False), grave) if grave else None


def grave_lines(entry: Entry, viewer: Viewer) -> list[str]:
    told = ((change.character, grave_events(entry, viewer, change)) for change in entry.changes)
    return [line for character, events in told for line in event_lines(character, events)]


def _dawns(parcel: Parcel, viewer: Viewer) -> Reply | None:
    # Days with secret rolls alone must not show, in the title or anywhere else.
    entries = [e for e in parcel.entries if any(shown(e, c, viewer) for c in e.changes)]
    if not (entries or parcel.skipped_days):
        return None
    days = [entry.day + 1 for entry in entries] or [parcel.campaign.day]
    away = (
        f"I was away, and have caught up {CATCH_UP_LIMIT} days. "
        f"{count(parcel.skipped_days, 'more day')} skipped: a GM can play them with `/gm advance`."
    )
    preface = [away] if parcel.skipped_days else []
    return digest(parcel.campaign, entries, min(days), max(days), viewer, preface)


def _feed(parcel: Parcel, secrets: bool, why_not: str) -> Reply | None:
    if not (secrets or for_the_feed(parcel.campaign, parcel.entries, EVERYONE)):
        return None
    told_there = parcel.made_in == parcel.channel_id
    if told_there and not (secrets and any(map(EVERYONE.misses, parcel.entries))):
        return None
    reply = _feed_card(parcel, GMS if secrets else EVERYONE)
    if reply is None:
        return None
    link = f"[Go to the roll]({parcel.link})" if parcel.link else ""
    reply.text = f"{link}\n{'' if secrets else why_not}".strip() or None
    reply.pings = reply.role_pings = ()
    # The public post has already pinged the GMs for grave events that are not secret.
    return ping_gms(reply, list(filter(grave_in_secret, parcel.entries))) if secrets else reply


def _feed_card(parcel: Parcel, viewer: Viewer) -> Reply | None:
    entry = parcel.entries[0]
    if entry.kind == Kind.DAWN:
        return _dawns(parcel, viewer)
    if entry.kind == Kind.ADVANCE:
        return advance_digest(entry, viewer)
    lines = entry_lines(entry, viewer)
    by = f" · by {entry.actor.name}" if entry.actor and entry.actor.name else ""
    secret = "Secret · " if viewer.gm and EVERYONE.misses(entry) else ""
    footer = f"{secret}Day {entry.day} · entry {entry.code}{by}"
    return card(lines, footer=footer, private=False) if lines else None


def _reminder(reminder: Reminder) -> Reply:
    prompt = reminder.prompt
    whose = f" for **{escape(reminder.character)}**" if reminder.character else ""
    rows, choice = [[show_button(prompt)]], open_choice(prompt)
    if prompt.reminded_at is None:
        whom = "a GM" if choice and choice.for_gm else "you"
        text = f"A {'roll' if wants_dice(prompt) else 'choice'}{whose} is waiting for {whom}."
        # Every roll has the same buttons, but a choice's would tell the table what was asked.
        if wants_dice(prompt):
            rows = [[*prompt_row(prompt, may_cancel=False), show_button(prompt)]]
    elif reminder.rolls_at and choice:
        text = f"A choice{whose} is waiting. I will take the first <t:{reminder.rolls_at}:R>."
    elif reminder.rolls_at:
        text = f"A roll{whose} is waiting. I will make it <t:{reminder.rolls_at}:R>."
    else:
        text = f"The deadline passed, and a choice{whose} is still needed."
    reply = note(text, private=False, rows=rows)
    if choice and choice.for_gm:
        # The GMs have not seen the dice. Players see these buttons too, so they are not bright.
        rows = [choice_buttons(prompt, ButtonStyle.secondary)]
        reply = card([text, *prompt.about], private=False, rows=rows)
    return ping(reply, reminder.users, reminder.roles)
