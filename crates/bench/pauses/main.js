// usage: node --max-old-space-size=4096 main.js N. The twin of main.eld: the same objects and the same steps.

/** @typedef {{ left: Tree | null, right: Tree | null, value: number }} Tree */

let seed = 1;
/** @param {number} n */
const random = (n) => (seed = (seed * 48271) % 2147483647) % n;

/** @param {number} count @returns {Tree | null} */
function tree(count) {
  if (count === 0) return null;
  const half = (count - 1) >> 1;
  return { left: tree(half), right: tree(count - 1 - half), value: count };
}

// Under 13 characters, so that V8 makes one flat string and no rope.
/** @param {number} n */
const label = (n) => `item-${n | 0}`;

function main() {
  const megabytes = Number(process.argv[2] ?? 100);
  const root = /** @type {Tree} */ (tree(megabytes * 12000));
  const labels = [];
  for (let i = 0; i < megabytes * 12000; i++) labels.push(label(i));
  for (let i = labels.length - 1; i > 0; i--) {
    const j = random(i + 1);
    [labels[i], labels[j]] = [labels[j], labels[i]];
  }

  const recent = Array.from({ length: 16 }, () => [""]);
  let longest = 0;
  let before = performance.now();
  for (let turn = 0; turn < megabytes * 1000; turn++) {
    let node = root;
    while (node.value > 1024) node = /** @type {Tree} */ (random(2) === 0 ? node.left : node.right);
    node.left = tree((node.value - 1) >> 1);
    for (let i = 0; i < 16; i++) labels[random(labels.length)] = label(random(10000000));
    for (let slot = 0; slot < 16; slot++) recent[slot] = [label(turn), label(turn + 1), label(turn + 2), label(turn + 3)];

    const now = performance.now();
    longest = Math.max(longest, now - before);
    before = now;
  }
  if (root.value !== labels.length || recent[0].length !== 4) throw new Error("lost data");
  console.log(longest.toFixed(1));
}
main();
