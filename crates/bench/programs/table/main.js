"use strict";

/** @param {number} length @param {number} state */
function sequence(length, state) {
  return Array.from({ length }, () => {
    state = (state * 1021 + 12345) % 1000003;
    return state % 4;
  });
}

/** @param {number[]} a @param {number[]} b */
function distance(a, b) {
  const table = Array.from({ length: a.length + 1 }, () => new Array(b.length + 1).fill(0));
  for (let i = 0; i <= a.length; i++) table[i][0] = i;
  for (let j = 0; j <= b.length; j++) table[0][j] = j;
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1; j <= b.length; j++) {
      const cost = a[i - 1] === b[j - 1] ? 0 : 1;
      const gap = Math.min(table[i - 1][j], table[i][j - 1]) + 1;
      table[i][j] = Math.min(gap, table[i - 1][j - 1] + cost);
    }
  }
  return table[a.length][b.length];
}

/** @param {number} rounds */
function run(rounds) {
  let total = 0;
  for (let round = 0; round < rounds; round++) {
    total += distance(sequence(400, round), sequence(500, round + 1000));
  }
  console.log(`${total}`);
}

run(300);
