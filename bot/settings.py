"""How the bot is configured: by the environment, or by a .env file. See .env.example."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, SecretStr, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        hide_input_in_errors=True,
    )

    discord_token: SecretStr | None = None
    database_url: str = "sqlite+aiosqlite:///data/corruption.db"
    scheduler_interval: float = Field(30, gt=0)
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"
    shard_count: int = Field(1, ge=1)
    shard_ids: Annotated[list[int] | None, NoDecode] = None

    @field_validator("log_level", mode="before")
    @classmethod
    def _any_case(cls, level: str) -> str:
        return level.strip().upper()

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _from_commas(cls, ids: Any) -> Any:
        return ids.strip("[] ").replace(",", " ").split() if isinstance(ids, str) else ids

    @model_validator(mode="after")
    def _shards_agree(self) -> Self:
        if any(not 0 <= shard < self.shard_count for shard in self.shard_ids or ()):
            raise ValueError("each of SHARD_IDS must be below SHARD_COUNT")
        return self
