/** @typedef {null | boolean | number | string | Decimal | Fields | Json[]} Json */

let seed = 42;
/** @param {number} n */
function random(n) { seed = (seed * 48271) % 2147483647; return seed % n; }
const words = ["alpha", "beta", "gamma", "delta", "line\\nbreak", 'say \\"hi\\"', "epsilon", "a longer run of words"];
/** @param {number} length @param {(i: number) => string} make */
const generate = (length, make) => Array.from({ length }, (_, i) => make(i));

/** @param {number} id */
function record(id) {
  const name = `${words[random(8)]} ${words[random(8)]}`;
  const tags = generate(random(5), () => `"${words[random(8)]}"`).join(", ");
  const points = generate(random(4), () => `{"x": ${random(2000) - 1000}, "y": ${random(100000)}}`).join(", ");
  const price = `${random(1000)}.${String(random(100)).padStart(2, "0")}`;
  return `{"id": ${id}, "name": "${name}", "price": ${price}, "active": ${random(2) === 0}, "parent": null,\n  "tags": [${tags}], "points": [${points}]}`;
}

class Decimal { constructor(/** @type {number} */ value) { this.value = value; } }
class Fields { constructor(/** @type {[string, Json][]} */ entries) { this.entries = entries; } }
/** @param {string} c */
const isDigit = (c) => c >= "0" && c <= "9";

class Parser {
  /** @param {string} text */
  constructor(text) { this.text = text; this.at = 0; }
  peek() { return this.at < this.text.length ? this.text[this.at] : "\0"; }
  bump() { const c = this.peek(); this.at++; return c; }
  skip() { while (this.peek() === " " || this.peek() === "\n") this.at++; }
  /** @param {string} c */
  eat(c) {
    this.skip();
    if (this.peek() !== c) return false;
    this.at++;
    return true;
  }
  /** @param {string} c */
  expect(c) { if (!this.eat(c)) throw new Error(`expected ${c} at ${this.at}`); }
  /** @param {string} word @param {boolean | null} value */
  word(word, value) {
    for (const c of word) if (this.bump() !== c) throw new Error(`expected ${word} at ${this.at}`);
    return value;
  }
  string() {
    this.expect('"');
    let text = "";
    for (;;) {
      const c = this.bump();
      if (c === '"') return text;
      if (c === "\0") throw new Error("unterminated string");
      if (c === "\\") { const e = this.bump(); text += e === "n" ? "\n" : e; } else text += c;
    }
  }
  number() {
    const sign = this.eat("-") ? -1 : 1;
    let n = 0;
    while (isDigit(this.peek())) n = n * 10 + this.bump().charCodeAt(0) - 48;
    if (this.peek() !== ".") return sign * n;
    this.at++;
    let scale = 1;
    while (isDigit(this.peek())) { n = n * 10 + this.bump().charCodeAt(0) - 48; scale *= 10; }
    return new Decimal((sign * n) / scale);
  }
  /** @returns {Json} */
  value() {
    this.skip();
    const c = this.peek();
    switch (c) {
      case "n": return this.word("null", null);
      case "t": return this.word("true", true);
      case "f": return this.word("false", false);
      case '"': return this.string();
      case "[": {
        this.at++;
        const items = [];
        while (!this.eat("]")) {
          if (items.length > 0) this.expect(",");
          items.push(this.value());
        }
        return items;
      }
      case "{": {
        this.at++;
        /** @type {[string, Json][]} */
        const entries = [];
        while (!this.eat("}")) {
          if (entries.length > 0) this.expect(",");
          const key = this.string();
          this.expect(":");
          entries.push([key, this.value()]);
        }
        return new Fields(entries);
      }
      default:
        if (c === "-" || isDigit(c)) return this.number();
        throw new Error(`unexpected ${c} at ${this.at}`);
    }
  }
}

class Printer {
  constructor() { this.out = ""; }
  /** @param {string} text */
  string(text) {
    this.out += '"';
    for (const c of text) this.out += c === '"' ? '\\"' : c === "\n" ? "\\n" : c;
    this.out += '"';
  }
  /** @param {Json} json */
  value(json) {
    if (typeof json === "string") this.string(json);
    else if (json instanceof Decimal) this.out += json.value.toFixed(2);
    else if (json instanceof Fields) {
      this.out += "{";
      json.entries.forEach(([key, item], i) => {
        if (i > 0) this.out += ",";
        this.string(key);
        this.out += ":";
        this.value(item);
      });
      this.out += "}";
    } else if (Array.isArray(json)) {
      this.out += "[";
      json.forEach((item, i) => { if (i > 0) this.out += ","; this.value(item); });
      this.out += "]";
    } else this.out += String(json);
  }
}

const source = "[" + generate(5000, record).join(",\n") + "]";
let total = 0, last = "";
for (let round = 0; round < 5; round++) {
  const printer = new Printer();
  printer.value(new Parser(source).value());
  last = printer.out;
  total += last.length;
}
let hash = 0;
for (let i = 0; i < last.length; i++) hash = (hash * 31 + last.charCodeAt(i)) % 1000000007;
console.log(`${source.length} ${total} ${hash}`);
