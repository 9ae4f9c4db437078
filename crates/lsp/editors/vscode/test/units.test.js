// The parts of the extension that need no editor.

const assert = require("node:assert/strict");
const { test } = require("node:test");

const { onlyNames } = require("../src/semantic-tokens");
const { valueOfString } = require("../src/strings");

test("a name keeps its place when the tokens before it are dropped", () => {
  // let x = y
  //   if z
  const tokens = [[0, 0, 3, 0, 0], [0, 4, 1, 1, 1], [0, 2, 1, 2, 0], [0, 2, 1, 1, 0], [1, 2, 2, 0, 0], [0, 3, 1, 1, 0]];
  const names = [[0, 4, 1, 1, 1], [0, 4, 1, 1, 0], [1, 5, 1, 1, 0]];
  assert.deepEqual([...onlyNames(Uint32Array.from(tokens.flat()), ["keyword", "variable", "operator"])], names.flat());
});

test("the name of a test is the value of its string", () => {
  const literals = ['""', '"a  b"', String.raw`"\"\\n\t\u{e9}"`, String.raw`r"\n"`, '"""a "b" c"""', "area"];
  assert.deepEqual(literals.map(valueOfString), ["", "a  b", '"\\n\té', "\\n", 'a "b" c', undefined]);
});
