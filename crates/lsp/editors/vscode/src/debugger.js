// Starts `eldiro dap`, and works out what to run where launch.json does not say.

const path = require("node:path");
const vscode = require("vscode");

const { SAFE_FOLDER, findCommand } = require("./command");

/** @import { Server } from "./server" */

/** @param {Server} server */
function registerDebugger(server) {
  return [
    vscode.debug.registerDebugAdapterDescriptorFactory("eldiro", {
      async createDebugAdapterDescriptor() {
        return new vscode.DebugAdapterExecutable(await findCommand(), ["dap"], { cwd: SAFE_FOLDER });
      },
    }),
    vscode.debug.registerDebugConfigurationProvider("eldiro", {
      // F5 with no launch.json comes with no `request`, and Ctrl+F5 with only `noDebug`.
      resolveDebugConfiguration: (_folder, given) => (given.request ? given : forActiveProgram(server, given)),
      resolveDebugConfigurationWithSubstitutedVariables: withAbsolutePaths,
    }),
    vscode.commands.registerCommand("eldiro.runFile", (uri) => launch(uri, { noDebug: true })),
    vscode.commands.registerCommand("eldiro.debugFile", (uri) => launch(uri, {})),
  ];
}

/**
 * Starts a session on a file, or on that of the active editor.
 *
 * @param {vscode.Uri | undefined} uri
 * @param {{ noDebug?: boolean, test?: string }} options
 */
async function launch(uri, options) {
  const file = onDisk(uri ?? activeEditor().document.uri);
  const folder = vscode.workspace.getWorkspaceFolder(file);
  await vscode.debug.startDebugging(folder, { ...forFile(file), ...options }, { noDebug: options.noDebug });
}

/**
 * Whoever has just put a breakpoint in a module wants to run the program that imports it.
 *
 * @param {Server} server
 * @param {vscode.DebugConfiguration} given
 */
async function forActiveProgram(server, given) {
  const { document } = activeEditor();
  const file = onDisk(document.uri);
  // With no server the file runs by itself. If the command is missing, starting the adapter says so.
  const entries = await server.entries(document).catch(() => []);
  const entry = entries.length > 1 ? await pick(entries) : (entries[0] ?? file);
  return entry && { ...given, ...forFile(entry) };
}

/** @param {vscode.Uri[]} entries */
async function pick(entries) {
  const items = entries.map((uri) => ({ label: vscode.workspace.asRelativePath(uri), uri }));
  const placeHolder = "Several programs import this file. Which one should run?";
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.uri;
}

/**
 * @param {vscode.Uri} file
 * @returns {vscode.DebugConfiguration}
 */
function forFile(file) {
  return {
    type: "eldiro",
    request: "launch",
    name: path.basename(file.fsPath),
    program: file.fsPath,
    internalConsoleOptions: "openOnSessionStart",
  };
}

/**
 * Relative paths start at the workspace's folder, which the adapter does not know.
 *
 * @param {vscode.WorkspaceFolder | undefined} folder
 * @param {vscode.DebugConfiguration} given
 */
function withAbsolutePaths(folder, given) {
  if (typeof given.program !== "string" || given.program === "") {
    throw new Error('The launch configuration needs a "program", which is the file to run.');
  }
  const base = folder?.uri.fsPath ?? path.dirname(path.resolve(given.program));
  const absolute = (/** @type {unknown} */ file) => (typeof file === "string" ? path.resolve(base, file) : file);
  return { ...given, program: absolute(given.program), cwd: absolute(given.cwd ?? "."), stdin: absolute(given.stdin) };
}

/** The focus may be beside the file, as in the stages panel. */
function activeEditor() {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const editor = [activeTextEditor, ...visibleTextEditors].find((it) => it?.document.languageId === "eldiro");
  if (!editor) throw new Error("Open the Eldiro file that should run.");
  return editor;
}

/** @param {vscode.Uri} uri */
function onDisk(uri) {
  if (uri.scheme !== "file") throw new Error("Only a file on the disk can run. Save this one first.");
  return uri;
}

module.exports = { activeEditor, launch, registerDebugger };
