// The entry of the extension. The `eldiro` command does the work, as a language server and as a
// debug adapter, and the modules beside this one connect it to the editor.

const vscode = require("vscode");

const { registerDebugger } = require("./debugger");
const { Server } = require("./server");
const { registerStages } = require("./stages");
const { registerTests } = require("./tests");

/** @type {Server | undefined} */
let running;

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const server = (running = new Server());
  context.subscriptions.push(
    vscode.commands.registerCommand("eldiro.restartServer", () => server.restart()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("eldiro.path")) server.restart();
    }),
    ...registerDebugger(server),
    ...registerTests(server),
    ...registerStages(server, context.extensionUri),
  );
}

function deactivate() {
  return running?.dispose();
}

module.exports = { activate, deactivate };
