"""Orders, their lines, and the rules that price them."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING

from shop import taxes
from shop.errors import EmptyOrder, OutOfStock

if TYPE_CHECKING:
    from shop.stock import Warehouse

log = logging.getLogger(__name__)

FREE_SHIPPING_FROM = Decimal("50.00")


@dataclass(frozen=True)
class Line:
    """One product, and how many of it."""

    sku: str
    price: Decimal
    quantity: int = 1

    @property
    def total(self) -> Decimal:
        return self.price * self.quantity


class Discount:
    """The base class takes nothing off."""

    def amount(self, lines: Iterable[Line]) -> Decimal:
        return Decimal(0)


class BulkDiscount(Discount):
    def __init__(self, least: int, rate: Decimal) -> None:
        if not 0 < rate < 1:
            raise ValueError(f"a rate of {rate!r} is not a fraction")
        self.least = least
        self.rate = rate

    def amount(self, lines: Iterable[Line]) -> Decimal:
        # Only the lines that reach the threshold count.
        eligible = [line.total for line in lines if line.quantity >= self.least]
        return sum(eligible, super().amount(lines)) * self.rate


@dataclass
class Order:
    country: str
    lines: list[Line] = field(default_factory=list)
    discount: Discount = field(default_factory=Discount)

    def __iter__(self) -> Iterator[Line]:
        yield from sorted(self.lines, key=lambda line: line.sku)

    def add(self, sku: str, price: Decimal, *, quantity: int = 1) -> Order:
        for index, line in enumerate(self.lines):
            if line.sku == sku:
                self.lines[index] = Line(sku, price, line.quantity + quantity)
                break
        else:
            self.lines.append(Line(sku, price, quantity))
        return self

    def total(self) -> Decimal:
        goods = sum(line.total for line in self) - self.discount.amount(self.lines)
        shipping = Decimal(0) if goods >= FREE_SHIPPING_FROM else Decimal("4.90")
        return (goods + shipping) * (1 + taxes.rate(self.country))


async def place(order: Order, warehouse: Warehouse) -> str:
    """Reserve every line, or none of them."""
    from shop.mail import confirm

    if not order.lines:
        raise EmptyOrder
    async with warehouse.transaction() as held:
        try:
            for line in order:
                await held.reserve(line.sku, line.quantity)
        except OutOfStock as error:
            log.warning("cannot place the order: %s", error)
            raise
    return confirm(order, total=order.total())
