// The server colours every token, for editors that have no grammar. Here its colours would cover
// the grammar's, which are finer: they tell an escape from its string, and `if` from `let`. So only
// those of names are kept.

const LEFT_TO_THE_GRAMMAR = new Set(["comment", "keyword", "number", "operator", "string"]);

/**
 * Each token is five numbers, of which the first two are its distance from the token before:
 * lines, and then columns, which count from the margin on a new line. So a token that is dropped
 * hands its distance on to the next.
 *
 * @param {Uint32Array} data
 * @param {string[]} types The names of the token types, by number.
 */
function onlyNames(data, types) {
  const kept = [];
  let lines = 0;
  let columns = 0;
  for (let i = 0; i < data.length; i += 5) {
    const [deltaLine, deltaColumn, length, type, modifiers] = data.subarray(i, i + 5);
    lines += deltaLine;
    columns = deltaLine === 0 ? columns + deltaColumn : deltaColumn;
    if (LEFT_TO_THE_GRAMMAR.has(types[type])) continue;
    kept.push(lines, columns, length, type, modifiers);
    lines = columns = 0;
  }
  return Uint32Array.from(kept);
}

module.exports = { onlyNames };
