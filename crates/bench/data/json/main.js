const fs = require('node:fs');

/** @type {{ paid: boolean }[]} */
const orders = JSON.parse(fs.readFileSync(process.argv[2], 'utf8'));
fs.writeFileSync(process.argv[3], JSON.stringify(orders));
console.log(`${orders.length} orders, ${orders.filter((order) => order.paid).length} paid`);
