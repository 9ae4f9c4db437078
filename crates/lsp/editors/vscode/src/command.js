// Finds the `eldiro` command, or says what to do about its absence.

const { execFile } = require("node:child_process");
const os = require("node:os");
const path = require("node:path");
const { promisify } = require("node:util");
const vscode = require("vscode");

const ADVICE =
  'Install it with "cargo install --locked --path crates/eldiro" in a copy of its source, ' +
  'or give its path in the setting "eldiro.path".';

/**
 * Where the command is started. Windows looks for a command in that folder before `PATH`, so it
 * must not be the workspace, which nobody may have trusted.
 */
const SAFE_FOLDER = os.homedir();

/**
 * The command that the setting names. It is tried first, because the editor's own messages about a
 * server or an adapter that does not start name no remedy.
 *
 * @returns {Promise<string>}
 */
async function findCommand() {
  const command = resolve(vscode.workspace.getConfiguration("eldiro").get("path") || "eldiro");
  const run = promisify(execFile)(command, ["--version"], { cwd: SAFE_FOLDER, timeout: 20_000 });
  const { stdout } = await run.catch((/** @type {NodeJS.ErrnoException} */ cause) => {
    const fault = cause.code === "ENOENT" ? "was not found" : `does not run (${cause.message.trim()})`;
    throw new Error(`The command "${command}" ${fault}. ${ADVICE}`, { cause });
  });
  if (!stdout.startsWith("eldiro ")) throw new Error(`The command "${command}" is not Eldiro. ${ADVICE}`);
  return command;
}

/**
 * Makes a path absolute, and leaves a bare name for the system to look up.
 *
 * @param {string} setting
 */
function resolve(setting) {
  const command = setting.replace(/^~(?=[\\/])/, () => os.homedir()).replace("${workspaceFolder}", ".");
  if (path.isAbsolute(command) || path.basename(command) === command) return command;
  const folder = vscode.workspace.workspaceFolders?.[0];
  if (!folder || !vscode.workspace.isTrusted) {
    throw new Error(`The setting "eldiro.path" is the relative path "${setting}", which needs a trusted folder.`);
  }
  return path.resolve(folder.uri.fsPath, command);
}

/**
 * Shows why the command could not be used, with a button for each remedy.
 *
 * @param {Error} error
 */
async function reportCommand(error) {
  const choice = await vscode.window.showErrorMessage(error.message, "Open Settings", "Try Again");
  if (choice === "Open Settings") await vscode.commands.executeCommand("workbench.action.openSettings", "eldiro.path");
  if (choice === "Try Again") await vscode.commands.executeCommand("eldiro.restartServer");
}

module.exports = { SAFE_FOLDER, findCommand, reportCommand };
