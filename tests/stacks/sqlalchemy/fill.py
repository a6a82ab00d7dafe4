"""Stores the shop through SQLAlchemy's ORM."""

import datetime as dt
import json
import sys
from decimal import Decimal
from uuid import UUID

from sqlalchemy import DateTime, ForeignKey, Numeric, String, create_engine
from sqlalchemy.dialects import mysql
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column


class Base(DeclarativeBase):
    # MySQL would round to whole seconds.
    type_annotation_map = {dt.datetime: DateTime().with_variant(mysql.DATETIME(fsp=6), "mysql", "mariadb")}


class Tenant(Base):
    __tablename__ = "tenants"
    id: Mapped[UUID] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(String(40))


class Order(Base):
    __tablename__ = "orders"
    id: Mapped[int] = mapped_column(primary_key=True)
    tenant_id: Mapped[UUID] = mapped_column(ForeignKey("tenants.id"))
    reference: Mapped[UUID]
    placed_at: Mapped[dt.datetime]
    expires_at: Mapped[dt.datetime | None]
    due_on: Mapped[dt.date]
    pickup_at: Mapped[dt.time]
    total: Mapped[Decimal] = mapped_column(Numeric(10, 2))
    weight: Mapped[float | None]
    paid: Mapped[bool]


def in_utc(text):
    return text and dt.datetime.fromisoformat(text).astimezone(dt.UTC).replace(tzinfo=None)


READERS = {
    "tenant_id": UUID,
    "reference": UUID,
    "placed_at": in_utc,
    "expires_at": in_utc,
    "due_on": dt.date.fromisoformat,
    "pickup_at": dt.time.fromisoformat,
    "total": Decimal,
}

shop = json.load(sys.stdin)
engine = create_engine(sys.argv[1])
Base.metadata.create_all(engine)
with Session(engine) as session, session.begin():
    session.add_all(Tenant(id=UUID(tenant["id"]), name=tenant["name"]) for tenant in shop["tenants"])
    session.flush()
    for order in shop["orders"]:
        session.add(Order(**order | {name: read(order[name]) for name, read in READERS.items()}))
