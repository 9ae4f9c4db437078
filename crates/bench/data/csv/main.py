import csv
import sys
from collections import defaultdict
from dataclasses import dataclass


@dataclass
class Sale:
    id: int
    customer: str
    city: str
    product: str
    quantity: int
    price: float


with open(sys.argv[1], encoding="utf-8", newline="") as file:
    rows = csv.reader(file)
    next(rows)
    sales = [
        Sale(int(id), customer, city, product, int(quantity), float(price))
        for id, customer, city, product, quantity, price in rows
    ]
revenue = defaultdict(float)
for sale in sales:
    revenue[sale.city] += sale.quantity * sale.price
print(f"{len(sales)} sales")
for city, total in revenue.items():
    print(f"{city} {total:.2f}")
