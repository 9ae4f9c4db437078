"use strict";

// Arrays are not compared by value, so a cell is packed into one number.
const WIDTH = 16384;

/** @param {number[]} cell */
function key([x, y]) {
  return (x + 8192) * WIDTH + y + 8192;
}

/** @param {Set<number>} alive */
function step(alive) {
  const neighbours = new Map();
  for (const at of alive) {
    for (let dx = -1; dx <= 1; dx++) {
      for (let dy = -1; dy <= 1; dy++) {
        if (dx !== 0 || dy !== 0) {
          const cell = at + dx * WIDTH + dy;
          neighbours.set(cell, (neighbours.get(cell) ?? 0) + 1);
        }
      }
    }
  }
  const next = new Set();
  for (const [cell, count] of neighbours) {
    if (count === 3 || (count === 2 && alive.has(cell))) next.add(cell);
  }
  return next;
}

/** @param {number} generations */
function run(generations) {
  let alive = new Set([[1, 0], [3, 1], [0, 2], [1, 2], [4, 2], [5, 2], [6, 2]].map(key));
  let total = 0;
  for (let i = 0; i < generations; i++) {
    alive = step(alive);
    total += alive.size;
  }
  console.log(`${alive.size} ${total}`);
}

run(2500);
