/** @typedef {{ to: number, cost: number }} Edge */
/** @typedef {{ cost: number, node: number }} Visit */
/** @typedef {Map<number, Edge[]>} Graph */

/** @param {number} i */
const id = (i) => i * 7919 + 1000003;

class Heap {
  /** @type {Visit[]} */
  items = [];
  /** @param {Visit} item */
  push(item) {
    const items = this.items;
    let i = items.length;
    while (i > 0) {
      const parent = (i - 1) >> 1;
      if (items[parent].cost <= item.cost) break;
      items[i] = items[parent];
      i = parent;
    }
    items[i] = item;
  }
  pop() {
    const items = this.items, top = items[0], item = /** @type {Visit} */ (items.pop()), n = items.length;
    if (n === 0) return top;
    let i = 0;
    while (2 * i + 1 < n) {
      let child = 2 * i + 1;
      if (child + 1 < n && items[child + 1].cost < items[child].cost) child++;
      if (item.cost <= items[child].cost) break;
      items[i] = items[child];
      i = child;
    }
    items[i] = item;
    return top;
  }
}

/** @param {number} count @returns {Graph} */
function build(count) {
  let seed = 5;
  /** @param {number} n */
  const random = (n) => (seed = (seed * 48271) % 2147483647) % n;
  const graph = new Map();
  for (let i = 0; i < count; i++) graph.set(id(i), []);
  for (let i = 0; i < count; i++) {
    for (let k = 0; k < 3; k++) {
      const j = (i + 1 + random(2000)) % count, cost = 1 + random(1000);
      graph.get(id(i)).push({ to: id(j), cost });
      graph.get(id(j)).push({ to: id(i), cost });
    }
  }
  return graph;
}

/** @param {Graph} graph @param {number} start */
function distances(graph, start) {
  const best = new Map([[start, 0]]), heap = new Heap();
  heap.push({ cost: 0, node: start });
  while (heap.items.length > 0) {
    const { cost, node } = heap.pop();
    if (cost > /** @type {number} */ (best.get(node))) continue;
    for (const edge of /** @type {Edge[]} */ (graph.get(node))) {
      const next = cost + edge.cost;
      if (next < (best.get(edge.to) ?? Infinity)) {
        best.set(edge.to, next);
        heap.push({ cost: next, node: edge.to });
      }
    }
  }
  return best;
}

const graph = build(50000);
for (let i = 0; i < 5; i++) {
  const found = [...distances(graph, id(i * 1234)).values()];
  console.log(`${found.length} ${found.reduce((a, b) => a + b)} ${found.reduce((a, b) => Math.max(a, b))}`);
}
