const assert = require("node:assert/strict");
const { test } = require("node:test");

const { loadTokenizer } = require("./tokenizer");

const tokenizer = loadTokenizer();

/**
 * Checks the pieces of a text that have a scope as their innermost.
 *
 * @param {string} text
 * @param {Record<string, string[]>} expected The pieces for each scope, or for the start of one.
 */
async function check(text, expected) {
  const tokens = (await tokenizer)(text).filter((token) => token.text !== "");
  const piecesOf = (/** @type {string} */ scope) =>
    tokens.filter((token) => token.scopes.at(-1)?.startsWith(scope)).map((token) => token.text);
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((it) => [it, piecesOf(it)])), expected);
}

test("comments", () =>
  check('#!/bin/eldiro\n## Adds "two.\nx # if\n"#" // no\n/* a\nb */ y', {
    "comment.line.documentation": [' Adds "two.'],
    "comment.line.number-sign": ["!/bin/eldiro", " if"],
    "invalid.illegal.comment": ["// no", "/*", " a", "b ", "*/"],
    "variable.other": ["x", "y"],
  }));

test("a keyword is a whole word", () =>
  check("if iffy leté _let 変数 else", {
    "keyword.control": ["if", "else"],
    "variable.other": ["iffy", "leté", "_let", "変数"],
  }));

test("a reserved word may name a field", () =>
  check("type T = S { type: x.type, yield : 1, try: 2 }\nyield 1..self.where\ntry", {
    "storage.type": ["type"],
    keyword: ["=", "yield", "..", "try"],
    "variable.language": ["self"],
    "variable.other": ["type", "x", "type", "yield", "try", "where"],
  }));

test("`test` is a keyword only before a string", () =>
  check('test "a" {} test r"b" {}\nlet test = test("c")\ntest\n"d"', {
    "keyword.other.test": ["test", "test"],
    "entity.name.function": ["test"],
    "variable.other": ["test", "test"],
  }));

test("names", () =>
  check("fn area<T>(s: shapes::Circle) { Float::PI * s.radius.pow(2) }\nstruct point {}", {
    "entity.name.function": ["area", "pow"],
    "entity.name.type": ["T", "Circle", "Float", "point"],
    "entity.name.namespace": ["shapes"],
    "variable.other.constant": ["PI"],
    "variable.other.property": ["radius"],
  }));

test("numbers", () =>
  check("1_000 0xfF 0o17 0b101 1.5 1e9 2.5e-3 1..2 3.abs() t.0.1 x1 1u8 0b12 1.5f", {
    "constant.numeric.integer": ["1_000", "0xfF", "0o17", "0b101", "1", "2", "3"],
    "constant.numeric.float": ["1.5", "1e9", "2.5e-3"],
    "variable.other.property": ["0", "1"],
    invalid: ["1u8", "0b12", "1.5f"],
  }));

test("escapes", () =>
  check(String.raw`"a\n\"\\\u{1F600}\q" r"\n\" '\'' '\x' x`, {
    "constant.character.escape": ["\\n", '\\"', "\\\\", "\\u{1F600}", "\\'"],
    invalid: ["\\q", "\\x"],
    "string.quoted.double": ["a", "\\n\\"],
    "variable.other": ["x"],
  }));

test("only three quotes span lines", () =>
  check('"open\nx """\n  "b" {c}\n"""" y r"""\\""" z', {
    "string.quoted.double": ["open"],
    "string.quoted.triple": ['  "b" {c}', '"', "\\"],
    "variable.other": ["x", "y", "z"],
  }));

test("labels and characters", () =>
  check("'a: loop { break 'a }\n'rows: for c in ['x': '\"', '#': 'y'] { continue 'rows; break 'b' }\n'no: never'", {
    "entity.name.label": ["'a", "'a", "'rows", "'rows"],
    "string.quoted.single": ["'x'", "'\"'", "'#'", "'y'", "'b'", "'no: never'"],
  }));

test("a hole holds code", () =>
  check('f"a{{{if x { f"b{y}" } else { "}" }}}}c" z {w}', {
    "string.quoted": ["a", "b", "}", "c"],
    "constant.character.escape": ["{{", "}}"],
    "punctuation.definition.template-expression": ["{", "{", "}", "}"],
    "keyword.control": ["if", "else"],
    "variable.other": ["x", "y", "z", "w"],
  }));

test("formats", () =>
  check('f"{a:#x} {b::>8} {c:>width$.2} {Float::PI:.3} {g(n: [1: 2])}"', {
    "storage.type.format": ["#x", ":>8", ">", "$.2", ".3"],
    "variable.other": ["a", "b", "c", "width", "PI", "n"],
    comment: [],
  }));

test("raw f-strings, and those of many lines", () =>
  check('fr"\\d{a}" rf"\\{b}" f"\\u{41}" f"""\n"{[\n  c, # note\n]}"\n""" d', {
    "string.quoted": ["\\d", "\\", '"', '"'],
    "constant.character.escape": ["\\u{41}"],
    comment: [" note"],
    "variable.other": ["a", "b", "c", "d"],
  }));

test("an unfinished f-string spoils no later line", () =>
  check('print(f"{a", b)\nf"{g([c\nf"{d:>3\nf"""{e"""\nlet h', {
    "string.quoted": [],
    "storage.type.format": [">3"],
    "meta.embedded": [],
    "variable.other": ["a", "b", "c", "d", "e", "h"],
  }));
