from tests.scheduler.mornings import dice, table

__all__ = ["dice", "table"]
