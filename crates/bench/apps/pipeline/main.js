let seed = 99;
/** @param {number} n */
const random = (n) => (seed = (seed * 48271) % 2147483647) % n;
/** @param {number} a @param {number} b */
const add = (a, b) => a + b;
const regions = ["north", "south", "east", "west"];
const orders = Array.from({ length: 50000 }, () => ({
  customer: random(1000), region: regions[random(4)], quantity: 1 + random(20), price: 100 + random(9900),
  parts: Array.from({ length: random(4) }, () => random(500)),
}));
const rates = orders.map((o) => o.customer % 30);
let revenue = 0, discounts = 0, ranked = 0, rises = 0, parts = 0;
for (let round = 0; round < 16; round++) {
  const region = regions[round % 4];
  revenue += orders.filter((o) => o.region === region).map((o) => o.quantity * o.price).reduce(add, 0);
  discounts += orders.map((o, i) => /** @type {[typeof o, number]} */ ([o, rates[i]])).filter(([o, rate]) => rate > round % 20 && o.quantity > 2).map(([o, rate]) => o.price * rate).reduce(add, 0);
  ranked += orders
    .map((o) => ({ customer: o.customer, total: o.quantity * o.price + round }))
    .filter((line) => line.total > 20000)
    .map((line, i) => ((i + line.customer) % 7) * line.total)
    .reduce(add, 0);
  const prices = orders.map((o) => o.price);
  rises += prices.slice(1).filter((b, i) => b > prices[i] + round).length;
  parts += orders.flatMap((o) => o.parts).filter((p) => p % 5 === round % 5).reduce(add, 0);
}
console.log(`${revenue} ${discounts} ${ranked} ${rises} ${parts}`);
