// The grammar, on the same tokeniser and regular expressions as in VS Code.

const fs = require("node:fs");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

/** @typedef {{ text: string, start: number, scopes: string[] }} Token */

/** @returns {Promise<(text: string) => Token[]>} */
async function loadTokenizer() {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const file = require.resolve("../syntaxes/eldiro.tmLanguage.json");
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => textmate.parseRawGrammar(fs.readFileSync(file, "utf8"), file),
  });
  const grammar = /** @type {textmate.IGrammar} */ (await registry.loadGrammar("source.eldiro"));
  return (text) => tokenize(grammar, text);
}

/**
 * @param {textmate.IGrammar} grammar
 * @param {string} text
 */
function tokenize(grammar, text) {
  /** @type {Token[]} */
  const tokens = [];
  let state = textmate.INITIAL;
  for (const { 0: line, index } of text.matchAll(/^.*$/gm)) {
    const result = grammar.tokenizeLine(line, state);
    state = result.ruleStack;
    for (const { startIndex, endIndex, scopes } of result.tokens) {
      const names = scopes.map((scope) => scope.replace(/\.eldiro$/, ""));
      tokens.push({ text: line.slice(startIndex, endIndex), start: index + startIndex, scopes: names });
    }
  }
  return tokens;
}

module.exports = { loadTokenizer };
