// A real VS Code to drive: code-server with the packaged extension, seen through headless Chromium.
// It listens on loopback, keeps its data in a temporary folder, and calls nothing outside.

const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { chromium } = require("playwright-core");

const { ELDIRO } = require("../support");

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

const QUIET = {
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.editor.useModal": "off",
  "workbench.enableExperiments": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

class Workbench {
  #context;
  #page;
  #home;

  /**
   * @param {TestContext} context
   * @param {Page} page
   * @param {string} home
   */
  constructor(context, page, home) {
    this.#context = context;
    this.#page = page;
    this.#home = home;
  }

  /**
   * Opens a copy of the folder `shop`, with `eldiro` in `PATH`.
   *
   * @param {TestContext} context The test at whose end all is stopped.
   * @param {{ isTrusted: boolean, files?: Record<string, string> }} options
   */
  static async start(context, { isTrusted, files = {} }) {
    const home = fs.mkdtempSync(path.join(os.tmpdir(), "eldiro-vscode-"));
    const folder = path.join(home, "shop");
    fs.cpSync(path.join(__dirname, "shop"), folder, { recursive: true });
    for (const [name, text] of Object.entries(files)) write(path.join(folder, name), text);
    write(path.join(home, "data/User/settings.json"), JSON.stringify(QUIET));

    // Extensions get the `PATH` of a login shell.
    write(path.join(home, ".profile"), 'PATH="$HOME/bin:$PATH"');
    fs.mkdirSync(path.join(home, "bin"));
    fs.symlinkSync(ELDIRO, path.join(home, "bin/eldiro"));

    const env = { ...process.env, HOME: home, SHELL: "/bin/sh", EXTENSIONS_GALLERY: "{}" };
    const common = ["--user-data-dir", path.join(home, "data"), "--disable-telemetry", "--disable-update-check"];
    execFileSync("code-server", [...common, "--install-extension", path.join(__dirname, "../../eldiro.vsix")], { env });
    const trust = isTrusted ? ["--disable-workspace-trust"] : [];
    const args = [...common, ...trust, "--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-proxy", folder];
    const browser = await chromium.launch({
      executablePath: execFileSync("which", [process.env.CHROMIUM ?? "chromium"], { encoding: "utf8" }).trim(),
      args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    const server = spawn("code-server", args, { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
    context.after(async () => {
      await browser.close();
      // The whole group, which has the extension's host and the commands that it started.
      process.kill(-Number(server.pid));
      await once(server, "exit");
      fs.rmSync(home, { recursive: true, maxRetries: 5 });
    });

    const url = await new Promise((resolve, reject) => {
      server.on("exit", () => reject(new Error("code-server did not start")));
      server.stdout.on("data", (data) => /http:\/\/127\S+/.exec(data)?.forEach(resolve));
    });
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    page.setDefaultTimeout(40_000);
    await page.goto(url);
    await page.getByRole("treeitem", { name: "main.eld" }).waitFor();
    return new Workbench(context, page, home);
  }

  get page() {
    return this.#page;
  }

  /** The page inside the stages panel. */
  get stages() {
    return this.#page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  /**
   * Waits until an element shows some text, and returns it.
   *
   * @param {string} selector
   * @param {string | RegExp} text
   * @param {Pick<Page, "locator">} within
   */
  async sees(selector, text, within = this.#page) {
    const element = within.locator(selector, { hasText: text }).filter({ visible: true }).first();
    await element.waitFor();
    return element;
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) await this.#page.keyboard.press(key);
  }

  /**
   * Enters a line in a box, once that has the focus.
   *
   * @param {string} selector
   * @param {string} line
   */
  async enter(selector, line) {
    await this.#page.locator(`${selector} .monaco-editor.focused`).waitFor();
    await this.#page.keyboard.insertText(line);
    await this.press("Enter");
  }

  /**
   * Takes a row of the quick-open box.
   *
   * @param {string} query
   * @param {string} row
   */
  async #pick(query, row) {
    await this.press("F1");
    await this.#page.locator(".quick-input-box input").fill(query);
    await (await this.sees(".quick-input-list .monaco-list-row", row)).click();
  }

  /** @param {string} title */
  command(title) {
    return this.#pick(`>${title}`, title);
  }

  /** @param {string} name */
  async open(name, line = 1, column = 1) {
    await this.#pick(`${name}:${line}:${column}`, path.basename(name));
    await this.sees(".tab.active", path.basename(name));
    await this.sees(".statusbar-item", `Ln ${line},`);
  }

  /** @param {Record<string, unknown>} settings The user's, in place of any given before. */
  async configure(settings) {
    await this.command("Preferences: Open User Settings (JSON)");
    await this.sees(".view-line", "telemetry");
    await this.press("Control+A", "Delete");
    await this.#page.keyboard.insertText(JSON.stringify({ ...QUIET, ...settings }));
    await this.press("Control+S");
    await this.sees(".tab.active:not(.dirty)", "settings.json");
    await this.command("View: Close Editor");
  }

  /** @param {string} name */
  has(name) {
    return fs.existsSync(path.join(this.#home, name));
  }

  /**
   * Runs a part of the test. If `SCREENSHOTS` names a folder, a picture of how it ended goes there.
   *
   * @type {(name: string, body: () => Promise<void>) => Promise<void>}
   */
  step = async (name, body) => {
    await this.#context.test(name, body);
    const folder = process.env.SCREENSHOTS;
    if (folder) await this.#page.screenshot({ path: path.join(folder, `${name.replace(/\W+/g, "-")}.png`) });
  };
}

/**
 * @param {string} file
 * @param {string} text
 */
function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
}

exports.Workbench = Workbench;
