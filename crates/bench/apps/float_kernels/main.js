/** @param {Float64Array} a @param {Float64Array} b */
function dot(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}
/** @param {number} k @param {Float64Array} x @param {Float64Array} y */
function axpy(k, x, y) { for (let i = 0; i < x.length; i++) y[i] += k * x[i]; }
/** @param {Float64Array} from @param {Float64Array} to */
function stencil(from, to) {
  for (let i = 1; i < from.length - 1; i++) to[i] = 0.25 * from[i - 1] + 0.5 * from[i] + 0.25 * from[i + 1];
}
/** @param {Float64Array} from @param {Float64Array} to @param {number} side */
function blur(from, to, side) {
  for (let y = 1; y < side - 1; y++) {
    for (let x = 1; x < side - 1; x++) {
      const i = y * side + x;
      to[i] = (from[i - side] + from[i - 1] + from[i] + from[i + 1] + from[i + side]) * 0.2;
    }
  }
}
/** @param {Uint8Array} bytes @param {number} step */
function brighten(bytes, step) { for (let i = 0; i < bytes.length; i++) bytes[i] += step; }
/** @param {Uint8Array} bytes */
function checksum(bytes) {
  let sum = 0, squares = 0;
  for (let i = 0; i < bytes.length; i++) { sum += bytes[i]; squares += bytes[i] * bytes[i]; }
  return (sum * 65521 + squares) % 1000000007;
}

let seed = 3;
/** @param {number} n */
const random = (n) => (seed = (seed * 48271) % 2147483647) % n;
const side = 128;
const x = new Float64Array(side * side).map(() => random(1000) / 1000);
const y = new Float64Array(side * side).map(() => random(1000) / 1000);
const scratch = y.slice();
const bytes = new Uint8Array(side * side * 2).map(() => random(256));
let total = 0, hash = 0;
for (let round = 0; round < 500; round++) {
  axpy(0.001, x, y);
  stencil(y, scratch);
  blur(scratch, y, side);
  total += dot(x, y);
  brighten(bytes, round % 7);
  hash = (hash * 31 + checksum(bytes)) % 1000000007;
}
console.log(`${total.toFixed(3)} ${hash}`);
