"use strict";

/** @typedef {{ left: Tree | null, item: number, right: Tree | null }} Tree */

/** @param {number} low @param {number} high @returns {Tree | null} */
function build(low, high) {
  if (low >= high) return null;
  const middle = (low + high) >> 1;
  return { left: build(low, middle), item: middle, right: build(middle + 1, high) };
}

/** @param {Tree | null} tree @returns {Generator<number>} */
function* walk(tree) {
  if (tree) {
    yield* walk(tree.left);
    yield tree.item;
    yield* walk(tree.right);
  }
}

/** @param {number} start @param {number} step @returns {Generator<number>} */
function* countFrom(start, step) {
  for (let n = start; ; n += step) yield n;
}

/** @param {Generator<number>} source @param {number} prime @returns {Generator<number>} */
function* withoutMultiples(source, prime) {
  for (const n of source) {
    if (n % prime !== 0) yield n;
  }
}

/** @param {number} count */
function nthPrime(count) {
  let candidates = countFrom(2, 1);
  let prime = 0;
  for (let found = 0; found < count; found++) {
    prime = candidates.next().value;
    candidates = withoutMultiples(candidates, prime);
  }
  return prime;
}

/** @param {number} turns */
function roundRobin(turns) {
  const tasks = Array.from({ length: 10 }, (_, index) => countFrom(index, index + 1));
  let total = 0;
  for (let turn = 0; turn < turns; turn++) {
    for (const task of tasks) total = (total + task.next().value) % 1000003;
  }
  return total;
}

/** @param {number} rounds */
function run(rounds) {
  const tree = build(0, 4000);
  let walked = 0;
  let primes = 0;
  for (let round = 0; round < rounds; round++) {
    for (const x of walk(tree)) walked = (walked + x * round) % 1000003;
    primes += nthPrime(40 + (round % 50));
  }
  console.log(`${walked} ${primes} ${roundRobin(rounds * 4000)}`);
}

run(200);
