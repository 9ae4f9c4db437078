// Reads Eldiro's string literals.

/** @type {Record<string, string>} */
const ESCAPES = { n: "\n", r: "\r", t: "\t", 0: "\0" };

/**
 * The value of a string that is written on one line, or nothing for any other text.
 *
 * @param {string} literal
 */
function valueOfString(literal) {
  const [, raw, , text] = /^(r?)("""|")(.*)\2$/.exec(literal) ?? [];
  if (raw || text === undefined) return text;
  return text.replace(/\\u\{(10[\da-f]{4}|0?[\da-f]{1,5})\}|\\(.)/gi, (_, code, letter) =>
    code ? String.fromCodePoint(parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
  );
}

module.exports = { valueOfString };
