"""Just enough of Discord, on loopback, for the real process to log in. simcord skips that part."""

import asyncio
import json

from aiohttp import web

from tests.operating.data import TOKEN

USER = {"id": "1", "username": "bot", "discriminator": "0", "avatar": None}
_WHEN = "2026-01-01T00:00:00+00:00"
_APPLICATION = {"id": "1", "name": "bot", "description": "", "icon": None, "owner": USER} | {
    "bot_public": False,
    "bot_require_code_grant": False,
    "verify_key": "",
}
_MESSAGE = {"id": "9", "channel_id": "3", "author": USER, "content": "", "type": 0}
INTERACTION_TOKEN = "made-up-interaction-token"


class Gateway:
    def __init__(self):
        self.logins_left, self.logins, self.close_code = 1000, 0, None
        self.acknowledged, self.said = asyncio.Event(), []
        self.app = web.Application()
        self.app.router.add_get("/", self._socket)
        self.app.router.add_route("*", "/api/{path:.*}", self._rest)

    async def _rest(self, request):
        path, status = request.match_info["path"], 200
        if path.startswith(("interactions", "webhooks")):
            self.said.append(await request.text())
            self.acknowledged.set()
            body = _MESSAGE | {"interaction": {"id": "5"}} if "callback" in path else _MESSAGE
        elif request.headers["Authorization"] != f"Bot {TOKEN}":
            status, body = 401, {"message": "401: Unauthorized", "code": 0}
        else:
            limit = {"total": 1000, "remaining": self.logins_left, "reset_after": 86_400_000}
            body = {
                "users/@me": USER,
                "oauth2/applications/@me": _APPLICATION,
                "applications/1/commands": [],
                "gateway/bot": {"url": "", "shards": 1, "session_start_limit": limit},
            }[path]
        # discord.py takes a content type with a charset for plain text.
        encoded = json.dumps(body).encode()
        return web.Response(body=encoded, status=status, content_type="application/json")

    async def _socket(self, request):
        self.socket = socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 45000}})
        async for message in socket:
            operation = message.json()["op"]
            if operation == 1:
                await socket.send_json({"op": 11})
            elif self.close_code:
                await socket.close(code=self.close_code)
            elif operation == 2:
                self.logins += 1
                session = {"session_id": "session", "resume_gateway_url": str(request.url)}
                await self._send("READY", {"user": USER, "guilds": [], "shard": [0, 1], **session})
        return socket

    async def _send(self, event, data):
        await self.socket.send_json({"op": 0, "s": 1, "t": event, "d": data})

    async def create_campaign(self):
        """A server's manager types `/campaign create`."""
        given = {"name": "Ashes", "system": "pathfinder"}
        options = [{"type": 3, "name": name, "value": value} for name, value in given.items()]
        member = {"user": USER, "roles": [], "joined_at": _WHEN, "flags": 0, "permissions": "32"}
        create = {"type": 1, "name": "create", "options": options}
        interaction = {
            "id": "5",
            "application_id": "1",
            "type": 2,
            "token": INTERACTION_TOKEN,
            "version": 1,
            "guild_id": "2",
            "channel": {"id": "3", "type": 0, "name": "table", "position": 0},
            "member": member,
            "attachment_size_limit": 1000,
            "data": {"id": "4", "type": 1, "name": "campaign", "options": [create]},
        }
        await self._send("INTERACTION_CREATE", interaction)
