const fs = require('node:fs');

// Node.js comes with no reader of CSV, and this file has no quotes.
const lines = fs.readFileSync(process.argv[2], 'utf8').trimEnd().split('\n').slice(1);
const sales = lines.map((line) => {
  const [id, customer, city, product, quantity, price] = line.split(',');
  return { id: Number(id), customer, city, product, quantity: Number(quantity), price: Number(price) };
});
const revenue = new Map();
for (const sale of sales) {
  revenue.set(sale.city, (revenue.get(sale.city) ?? 0) + sale.quantity * sale.price);
}
console.log(`${sales.length} sales`);
for (const [city, sum] of revenue) console.log(`${city} ${sum.toFixed(2)}`);
