"""The shape of Vornheim's one table."""

from bot.core.tables import TableSpec

MUTATIONS = TableSpec("mutations", "What the demon gives when it does not take", die=100)
