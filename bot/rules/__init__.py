"""The registry of rule systems."""

from typing import Any

from bot.core.system import System
from bot.rules.pathfinder import PATHFINDER

SYSTEMS: dict[str, System[Any]] = {system.key: system for system in (PATHFINDER,)}
