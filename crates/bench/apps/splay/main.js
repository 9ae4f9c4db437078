/** @typedef {{ label: string, values: number[] }} Item */

class Node {
  /** @param {number} key @param {Item[] | null} items */
  constructor(key, items) { this.key = key; this.items = items; this.left = /** @type {Node | null} */ (null); this.right = /** @type {Node | null} */ (null); }
}
class Tree {
  /** @type {Node | null} */
  root = null;
  /** @param {number} key */
  splay(key) {
    let node = this.root;
    if (!node) return;
    const header = new Node(0, null);
    let less = header, more = header;
    for (;;) {
      if (key < node.key) {
        /** @type {Node | null} */
        const child = node.left;
        if (!child) break;
        if (key < child.key) {
          node.left = child.right; child.right = node; node = child;
          if (!node.left) break;
        }
        more.left = node; more = node; node = /** @type {Node} */ (node.left);
      } else if (key > node.key) {
        /** @type {Node | null} */
        const child = node.right;
        if (!child) break;
        if (key > child.key) {
          node.right = child.left; child.left = node; node = child;
          if (!node.right) break;
        }
        less.right = node; less = node; node = /** @type {Node} */ (node.right);
      } else break;
    }
    less.right = node.left; more.left = node.right;
    node.left = header.right; node.right = header.left;
    this.root = node;
  }
  /** @param {number} key @param {Item[]} items */
  insert(key, items) {
    this.splay(key);
    const node = new Node(key, items), root = this.root;
    if (root) {
      if (key < root.key) { node.left = root.left; node.right = root; root.left = null; }
      else { node.right = root.right; node.left = root; root.right = null; }
    }
    this.root = node;
  }
  /** @param {number} key */
  remove(key) {
    this.splay(key);
    const node = /** @type {Node} */ (this.root);
    this.root = node.left;
    this.splay(key);
    if (this.root) this.root.right = node.right; else this.root = node.right;
    return /** @type {Item[]} */ (node.items);
  }
}
/** @param {number} key */
function payload(key) {
  const items = [];
  for (let i = 0; i < 12; i++) items.push({ label: `item ${i} of record ${key}`, values: [key, i, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11] });
  return items;
}
const size = 40000, tree = new Tree(), keys = [];
let seed = 7;
for (let i = 0; i < size; i++) {
  seed = (seed * 48271) % 2147483647;
  keys.push(seed);
  tree.insert(seed, payload(seed));
}
let sum = 0;
for (let step = 0; step < 60000; step++) {
  seed = (seed * 48271) % 2147483647;
  const slot = seed % size;
  const item = tree.remove(keys[slot])[step % 12];
  sum = (sum + item.values[0] + item.values[1] + item.label.length) % 1000000007;
  keys[slot] = seed;
  tree.insert(seed, payload(seed));
}
console.log(`${sum} ${/** @type {Node} */ (tree.root).key}`);
