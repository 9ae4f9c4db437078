// The grammar must cut the project's own programs as the lexer does.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");

const { ELDIRO, REPOSITORY } = require("./support");
const { loadTokenizer } = require("./tokenizer");

/** Kinds of token, and what the innermost scope of each of their characters may be. */
const RULES = [
  [/^Comment$/, /^(comment|punctuation\.definition\.comment)/],
  [/^(String|UnclosedString|Char|FString)/, /string|escape/],
  [/^Hole/, /template-expression/],
  [/^SpecText$/, /^storage\.type\.format$/],
  [/^Label$/, /^entity\.name\.label$/],
  [/^Number$/, /integer|property|invalid\.illegal\.number/],
  [/^Float$/, /float|invalid\.illegal\.number/],
  [/^ReservedKw$/, /^(keyword|storage|variable\.other)/],
  [/Kw$/, /^(keyword\.(control|other)|storage|constant\.language|variable\.language)/],
  [/^(Ident|Underscore)$/, /^(variable\.other|entity\.name\.(type|function|namespace)|keyword\.other\.test)/],
  [/^(ForeignComment|CurlyQuoted|Error)$/, /^(invalid|source)/],
  [/./, /^(keyword\.operator|punctuation\.(accessor|separator|brackets))$/],
];

test("the grammar agrees with the lexer", async () => {
  const tokenize = await loadTokenizer();
  const crates = path.join(REPOSITORY, "crates");
  const files = ["library/eld", "eldiro/examples", "eldiro/tests/programs"].flatMap((name) => {
    const names = fs.readdirSync(path.join(crates, name), { recursive: true, encoding: "utf8" });
    return names.filter((it) => it.endsWith(".eld")).map((it) => path.join(crates, name, it));
  });
  assert.ok(files.length > 100);

  const disagreements = [];
  for (const file of files) {
    const text = fs.readFileSync(file, "utf8");
    // Around a mistake, the two may recover differently.
    if (text.includes("# compile-error")) continue;
    const scopeAt = tokenize(text).reduce(
      (scopes, it) => scopes.fill(it.scopes.at(-1), it.start, it.start + it.text.length),
      new Array(text.length),
    );
    let start = 0;
    for (const token of lex(text)) {
      const [, allowed] = /** @type {RegExp[]} */ (RULES.find(([kinds]) => kinds.test(token.kind)));
      const scopes = [...token.text.matchAll(/\S/g)].map(({ index }) => scopeAt[start + index]);
      const wrong = scopes.find((scope) => !allowed.test(scope));
      if (wrong) disagreements.push(`${file}: the ${token.kind} ${token.text} at ${start} is ${wrong}`);
      start += token.text.length;
    }
    assert.equal(start, text.length, file);
  }
  assert.deepEqual(disagreements, []);
});

/**
 * @param {string} input
 * @returns {{ kind: string, text: string }[]}
 */
function lex(input) {
  const args = ["show", "tokens", "-", "--format", "json"];
  return JSON.parse(execFileSync(ELDIRO, args, { input, encoding: "utf8", maxBuffer: Infinity }));
}
