const fs = require('node:fs');
const readline = require('node:readline');

const requests = new Map();
const sent = new Map();
const log = readline.createInterface({ input: fs.createReadStream(process.argv[2]) });
log.on('line', (line) => {
  const fields = line.split(' ');
  const path = fields[6], status = fields[8], size = Number(fields[9]);
  requests.set(status, (requests.get(status) ?? 0) + 1);
  sent.set(path, (sent.get(path) ?? 0) + size);
});
log.on('close', () => {
  for (const [status, count] of [...requests].sort()) console.log(`${status} ${count}`);
  for (const [path, total] of [...sent].sort((a, b) => b[1] - a[1]).slice(0, 3)) {
    console.log(`${path} ${total}`);
  }
});
