import pytest
from sqlalchemy import bindparam, func, insert, select, text
from sqlalchemy.exc import IntegrityError, OperationalError

from bot.store.prepared import Prepared, Write, write
from bot.store.schema import campaigns, members

ADD = Prepared(insert(campaigns))
ROW = {"id": 1, "guild_id": 2**63 - 1, "system": "acks", "name": "Ashes", "day": 3, "gm_roles": []}
ASHES = ROW | {"state": {"fact:é": [1, None, True, "🔥"]}}


@pytest.mark.parametrize("begun", [False, True])
async def test_it_gives_the_rows_that_sqlalchemy_does(database, begun):
    query = select(campaigns, members.c.gm, campaigns.c.day + 0).join(members)
    query = query.where(campaigns.c.guild_id == bindparam("guild"))
    async with database.write() as connection:
        await ADD.each(connection, [ASHES])
        await connection.execute(insert(members), {"campaign_id": 1, "name": "gm", "gm": True})
    async with database.read() as connection:
        if begun:
            await connection.execute(text("SELECT 1"))
        [found] = await Prepared(query).rows(connection, {"guild": ROW["guild_id"]})
        [usual] = await connection.execute(query, {"guild": ROW["guild_id"]})
    assert repr(tuple(found)) == repr(tuple(usual))
    assert usual.state == ASHES["state"]


async def test_a_broken_constraint_takes_back_even_the_first_statement(database):
    async def add_twice():
        async with database.write() as connection:
            await ADD.each(connection, [ASHES])
            await ADD.each(connection, [ASHES])

    with pytest.raises(IntegrityError) as raised:
        await add_twice()
    assert "Ashes" not in str(raised.value)
    async with database.read() as connection:
        assert (await connection.execute(select(campaigns))).all() == []


async def test_a_fault_of_the_database_is_an_operational_error(database):
    async def break_down():
        async with database.write() as connection:
            await ADD.each(connection, [ASHES])
            if database.is_sqlite:
                await connection.execute(text("PRAGMA max_page_count = 1"))
                await ADD.each(connection, [ASHES | {"id": 2, "name": "x" * 10**6}])
            else:
                hang_up = select(func.pg_terminate_backend(func.pg_backend_pid()))
                await Prepared(hang_up).rows(connection, {})

    with pytest.raises(OperationalError):
        await break_down()
    async with database.write() as connection:
        await ADD.each(connection, [ASHES])


async def test_writes_are_made_in_order(database):
    gm = {"campaign_id": 1, "name": "gm", "gm": True}
    async with database.write() as connection:
        await connection.execute(text("SELECT 1"))
        enrol = Prepared(insert(members).inline())
        await write(connection, Write(ADD, [ASHES]), Write(ADD, []), Write(enrol, [gm]))
        assert await connection.scalar(select(members.c.name)) == "gm"


async def test_no_write_follows_one_that_a_full_disk_has_rolled_back(database):
    if not database.is_sqlite:
        pytest.skip("only SQLite ends a transaction by itself, and would commit the next write")

    async def fill():
        async with database.write() as connection:
            await connection.execute(text("PRAGMA max_page_count = 1"))
            too_large = ASHES | {"id": 2, "name": "x" * 10**6}
            await write(connection, Write(ADD, [too_large]), Write(ADD, [ASHES]))

    with pytest.raises(OperationalError):
        await fill()
    async with database.read() as connection:
        assert (await connection.execute(select(campaigns))).all() == []
