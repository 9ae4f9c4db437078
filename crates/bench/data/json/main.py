import json
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Address:
    street: str
    city: str


@dataclass
class Item:
    product: str
    quantity: int
    price: float


@dataclass
class Order:
    id: int
    customer: str
    paid: bool
    note: str | None
    address: Address
    items: list[Item]


def to_order(fields):
    fields["address"] = Address(**fields["address"])
    fields["items"] = [Item(**item) for item in fields["items"]]
    return Order(**fields)


with open(sys.argv[1], encoding="utf-8") as file:
    orders = [to_order(fields) for fields in json.load(file)]
text = json.dumps(orders, default=vars, ensure_ascii=False, separators=(",", ":"))
Path(sys.argv[2]).write_text(text, encoding="utf-8")
print(f"{len(orders)} orders, {sum(order.paid for order in orders)} paid")
