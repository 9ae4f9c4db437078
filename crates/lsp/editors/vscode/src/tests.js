// Debugging one `test` block, from a link above it or with the cursor in it.

const vscode = require("vscode");

const { activeEditor, launch } = require("./debugger");
const { valueOfString } = require("./strings");

/** @import { Server } from "./server" */

/** @param {Server} server */
function registerTests(server) {
  return [
    vscode.commands.registerCommand("eldiro.debugTest", (uri, test) =>
      typeof test === "string" ? launch(uri, { test }) : debugAtCursor(server),
    ),
    vscode.languages.registerCodeLensProvider(
      { scheme: "file", language: "eldiro" },
      {
        onDidChangeCodeLenses: server.onDidRestart,
        async provideCodeLenses(document) {
          // A server that is missing has been reported once already.
          const tests = await testsIn(server, document).catch(() => []);
          const link = { title: "Debug test", command: "eldiro.debugTest" };
          return tests.map((it) => new vscode.CodeLens(it.range, { ...link, arguments: [document.uri, it.name] }));
        },
      },
    ),
  ];
}

/** @param {Server} server */
async function debugAtCursor(server) {
  const { document, selection } = activeEditor();
  const { line } = selection.active;
  const tests = await testsIn(server, document);
  const test = tests.find(({ range }) => range.start.line <= line && line <= range.end.line);
  if (!test) throw new Error("The cursor is not in a test.");
  await launch(document.uri, { test: test.name });
}

/**
 * Tests are the symbols that are named by a string.
 *
 * @param {Server} server
 * @param {vscode.TextDocument} document
 */
async function testsIn(server, document) {
  return (await server.symbols(document)).flatMap(({ range, selectionRange }) => {
    const name = valueOfString(document.getText(selectionRange));
    return name === undefined ? [] : [{ name, range }];
  });
}

module.exports = { registerTests };
