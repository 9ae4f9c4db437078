// The panel that shows a stage of the compiler's work on the current file. This side decides what
// is shown, and panel/panel.js draws it. The program's text reaches that only in messages, and never
// as part of the page's HTML.

const path = require("node:path");
const vscode = require("vscode");

const { DOCUMENTS } = require("./server");

/** @import { Server } from "./server" */
/** @import { Choice, View } from "../panel/messages" */

const VIEW_TYPE = "eldiro.stages";
/** How long typing must pause before the compiler is asked. */
const PAUSE_MS = 150;

/**
 * @param {Server} server
 * @param {vscode.Uri} extensionUri
 */
function registerStages(server, extensionUri) {
  /** @type {vscode.WebviewPanel | undefined} */
  let open;
  const adopt = (/** @type {vscode.WebviewPanel} */ panel) => {
    open = panel;
    loadPage(panel.webview, vscode.Uri.joinPath(extensionUri, "panel"));
    const follower = new Follower(server, panel);
    panel.onDidDispose(() => {
      follower.dispose();
      open = undefined;
    });
  };
  const show = () => {
    const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    if (open) open.reveal(undefined, true);
    else adopt(vscode.window.createWebviewPanel(VIEW_TYPE, "Stages", beside, { enableFindWidget: true }));
  };
  return [
    vscode.commands.registerCommand("eldiro.showStages", show),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel: async (it) => adopt(it) }),
  ];
}

/** Keeps a panel in step with the active editor, its text and its selection. */
class Follower {
  #server;
  #panel;
  #listeners;
  /**
   * The last Eldiro editor to be active. It stays while the focus is elsewhere, as in the panel.
   *
   * @type {vscode.TextEditor | undefined}
   */
  #editor = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].find(isServed);
  /**
   * The page remembers the stage, and says which it is once it has loaded.
   *
   * @type {string | undefined}
   */
  #stage;
  /** @type {NodeJS.Timeout | undefined} */
  #timer;
  #request = new vscode.CancellationTokenSource();

  /**
   * @param {Server} server
   * @param {vscode.WebviewPanel} panel
   */
  constructor(server, panel) {
    this.#server = server;
    this.#panel = panel;
    this.#listeners = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((/** @type {Choice} */ choice) => {
        this.#stage = choice.stage;
        this.#refreshIn(0);
      }),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.#follow(editor)),
      vscode.workspace.onDidOpenTextDocument(() => this.#follow(vscode.window.activeTextEditor)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.#follow(textEditor)),
      // An edit of another module may change this one's types and code.
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.languageId === "eldiro") this.#refreshIn(PAUSE_MS);
      }),
      vscode.workspace.onDidCloseTextDocument((document) => {
        if (document !== this.#editor?.document) return;
        this.#editor = vscode.window.visibleTextEditors.find(isServed);
        this.#refreshIn(0);
      }),
      server.onDidRestart(() => this.#refreshIn(0)),
    );
  }

  dispose() {
    this.#listeners.dispose();
    this.#cancel();
  }

  /** @param {vscode.TextEditor | undefined} editor */
  #follow(editor) {
    if (editor !== vscode.window.activeTextEditor || !isServed(editor)) return;
    this.#editor = editor;
    this.#refreshIn(PAUSE_MS);
  }

  #cancel() {
    clearTimeout(this.#timer);
    this.#request.cancel();
  }

  /** @param {number} delay */
  #refreshIn(delay) {
    this.#cancel();
    const stage = this.#stage;
    // A hidden page is unloaded, and asks again when it comes back.
    if (stage === undefined || !this.#panel.visible) return;
    const { token } = (this.#request = new vscode.CancellationTokenSource());
    this.#timer = setTimeout(async () => {
      const view = await viewOf(this.#server, this.#editor, stage, token);
      if (!token.isCancellationRequested) this.#panel.webview.postMessage(view);
    }, delay);
  }
}

/** @param {vscode.TextEditor | undefined} editor */
function isServed(editor) {
  return editor !== undefined && vscode.languages.match(DOCUMENTS, editor.document) > 0;
}

/**
 * @param {Server} server
 * @param {vscode.TextEditor | undefined} editor
 * @param {string} stage
 * @param {vscode.CancellationToken} token
 * @returns {Promise<View>}
 */
async function viewOf(server, editor, stage, token) {
  /** @type {View} */
  const view = { stages: [], stage, subject: "", text: "Open an Eldiro file to see its stages.", isProblem: false };
  try {
    view.stages = await server.stages();
    if (!editor) return view;
    const range = editor.selection.isEmpty ? undefined : editor.selection;
    view.subject = `${range ? "The selection in" : "All of"} ${path.basename(editor.document.fileName)}`;
    return { ...view, text: await server.tree(editor.document, stage, range, token) };
  } catch (error) {
    return { ...view, text: /** @type {Error} */ (error).message, isProblem: true };
  }
}

/**
 * @param {vscode.Webview} webview
 * @param {vscode.Uri} folder
 */
function loadPage(webview, folder) {
  const url = (/** @type {string} */ name) => webview.asWebviewUri(vscode.Uri.joinPath(folder, name));
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
  webview.options = { enableScripts: true, localResourceRoots: [folder] };
  webview.html = `<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="${policy}">
        <title>Stages</title>
        <link rel="stylesheet" href="${url("panel.css")}">
      </head>
      <body>
        <nav id="stages" aria-label="Stages"></nav>
        <p id="subject"></p>
        <pre id="text" tabindex="0"></pre>
        <script type="module" src="${url("panel.js")}"></script>
      </body>
    </html>`;
}

module.exports = { registerStages };
