// Runs `eldiro lsp`, and asks it what the rest of the extension needs to know.

const vscode = require("vscode");
const { DocumentSymbolRequest, LanguageClient } = require("vscode-languageclient/node");

const { SAFE_FOLDER, findCommand, reportCommand } = require("./command");
const { onlyNames } = require("./semantic-tokens");

/** @import { DocumentSymbol } from "vscode-languageclient" */

/** What the server is told of. An old version of a file, as in a diff, is part of no program. */
const DOCUMENTS = ["file", "untitled"].map((scheme) => ({ scheme, language: "eldiro" }));

/** @typedef {{ name: string, description: string }} Stage */

class Server {
  #output = vscode.window.createOutputChannel("Eldiro", { log: true });
  #restarted = new vscode.EventEmitter();
  /**
   * It is rejected with the cause if the server could not start. Each restart waits for the one
   * before it, so there are never two servers.
   *
   * @type {Promise<LanguageClient>}
   */
  #client = this.#start(Promise.resolve());

  /** A new server may give other answers, though nothing was edited. */
  onDidRestart = this.#restarted.event;

  restart() {
    this.#client = this.#start(this.#stop());
    this.#restarted.fire(undefined);
  }

  async dispose() {
    await this.#stop();
    vscode.Disposable.from(this.#restarted, this.#output).dispose();
  }

  /**
   * The stages of the compiler, in order.
   *
   * @returns {Promise<Stage[]>}
   */
  async stages() {
    return (await this.#client).initializeResult?.capabilities.experimental?.stages ?? [];
  }

  /**
   * What a stage makes of a document, or of a part of it.
   *
   * @param {vscode.TextDocument} document
   * @param {string} stage
   * @param {vscode.Range | undefined} range
   * @param {vscode.CancellationToken} token
   * @returns {Promise<string>}
   */
  async tree(document, stage, range, token) {
    const client = await this.#client;
    const convert = client.code2ProtocolConverter;
    const textDocument = convert.asTextDocumentIdentifier(document);
    return client.sendRequest("eldiro/tree", { textDocument, stage, range: convert.asRange(range) }, token);
  }

  /**
   * The first file of each program that holds a document.
   *
   * @param {vscode.TextDocument} document
   */
  async entries(document) {
    const client = await this.#client;
    const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
    /** @type {string[]} */
    const uris = await client.sendRequest("eldiro/entries", { textDocument });
    return uris.map((uri) => client.protocol2CodeConverter.asUri(uri));
  }

  /**
   * The top-level items of a document.
   *
   * @param {vscode.TextDocument} document
   */
  async symbols(document) {
    const client = await this.#client;
    const params = client.code2ProtocolConverter.asDocumentSymbolParams(document);
    const symbols = await client.sendRequest(DocumentSymbolRequest.type, params);
    return client.protocol2CodeConverter.asDocumentSymbols(/** @type {DocumentSymbol[]} */ (symbols ?? []));
  }

  /** @param {Promise<void>} stopped */
  #start(stopped) {
    const client = stopped.then(() => start(this.#output));
    client.catch(reportCommand);
    return client;
  }

  async #stop() {
    // A failure to start has been reported, and a server that does not answer is killed.
    await this.#client.then((client) => client.dispose()).catch(() => {});
  }
}

/** @param {vscode.LogOutputChannel} outputChannel */
async function start(outputChannel) {
  const executable = { command: await findCommand(), args: ["lsp"], options: { cwd: SAFE_FOLDER } };
  /** @type {LanguageClient} */
  const client = new LanguageClient("eldiro", "Eldiro", executable, {
    documentSelector: DOCUMENTS,
    outputChannel,
    middleware: {
      async provideDocumentSemanticTokens(document, token, next) {
        const tokens = await next(document, token);
        const legend = client.initializeResult?.capabilities.semanticTokensProvider?.legend;
        return tokens && legend && new vscode.SemanticTokens(onlyNames(tokens.data, legend.tokenTypes));
      },
    },
  });
  await client.start();
  return client;
}

exports.DOCUMENTS = DOCUMENTS;
exports.Server = Server;
