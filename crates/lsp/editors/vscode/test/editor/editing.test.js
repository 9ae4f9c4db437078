const assert = require("node:assert/strict");
const { test } = require("node:test");

const { Workbench } = require("./workbench");

test("editing", async (context) => {
  const vscode = await Workbench.start(context, { isTrusted: true });
  const { page, stages, step } = vscode;
  const colourOf = async (/** @type {RegExp} */ text) =>
    (await vscode.sees(".view-line span span", text)).evaluate((span) => span.className);

  await step("hover shows types and documentation", async () => {
    await vscode.open("cart.eld", 9, 20);
    await vscode.sees(".view-line", /full:\sInt/);
    await vscode.command("Show or Focus Hover");
    await vscode.sees(".monaco-hover", /discount\(cents:\sInt.*a tenth cheaper/s);
    await vscode.press("Escape");
  });

  await step("the grammar's colours show through the server's", async () => {
    await vscode.open("main.eld");
    await vscode.sees(".view-line", /items:\sList<Item>/);
    assert.notEqual(await colourOf(/^\\t$/), await colourOf(/^cost/));
  });

  await step("a block is indented, and a mistake is marked until it is a comment", async () => {
    await vscode.open("main.eld", 10);
    await page.keyboard.type('if true {\nprint(1 + "a")');
    await vscode.sees(".view-line", /^\s{4}print\(.*1\s\+\s"a"\)$/);
    await page.locator(".squiggly-error").first().waitFor();
    await vscode.press("Control+/");
    await vscode.sees(".view-line", /#\sprint/);
    await page.locator(".squiggly-error").waitFor({ state: "detached" });
    await vscode.command("File: Revert File");
  });

  await step("the panel shows each stage, and markup stays text", async () => {
    await vscode.command("Eldiro: Show Stages");
    await vscode.sees("#text", '"<b>pad</b>"', stages);
    assert.equal(await stages.locator("b").count(), 0);
    const marks = { tokens: "UseKw", cst: "Root@0", types: "sum: Int", bytecode: "return", asm: "ret" };
    for (const [name, mark] of Object.entries(marks)) {
      await stages.getByRole("button", { name, exact: true }).click();
      await vscode.sees("[aria-pressed=true]", name, stages);
      await vscode.sees("#text", mark, stages);
    }
  });

  await step("the panel follows the editor, the selection and edits", async () => {
    await stages.getByRole("button", { name: "mir" }).click();
    await vscode.command("View: Focus First Editor Group");
    await vscode.open("prices.eld", 5, 5);
    await vscode.sees("#subject", "All of prices.eld", stages);
    await vscode.press("Shift+End");
    await vscode.sees("#subject", "The selection in prices.eld", stages);
    await page.keyboard.insertText("oops");
    await vscode.sees("#text.problem", "oops", stages);
    await vscode.press("Control+Backspace");
    await page.keyboard.insertText("cents * percent / 4321");
    await vscode.sees("#text:not(.problem)", "4321", stages);
  });

  await step("the panel takes the theme", async () => {
    await vscode.configure({ "workbench.colorTheme": "Dark Modern" });
    await vscode.sees("body.vscode-dark", "4321", stages);
  });

  await step("the panel comes back after a reload", async () => {
    await vscode.command("File: Save");
    await Promise.all([page.waitForEvent("load"), vscode.command("Developer: Reload Window")]);
    await vscode.sees("#text", "4321", stages);
    await vscode.sees("[aria-pressed=true]", "mir", stages);
  });

  await step("a missing command is explained, and the setting mends it", async () => {
    await vscode.configure({ "eldiro.path": "~/nowhere/eldiro" });
    await vscode.sees(".notification-toast", /nowhere.eldiro" was not found.*cargo install/s);
    await vscode.sees("#text.problem", "was not found", stages);
    await vscode.configure({ "eldiro.path": "../bin/eldiro" });
    await vscode.sees("#text:not(.problem)", "4321", stages);
  });
});

test("a folder that is not trusted", async (context) => {
  const files = {
    ".vscode/settings.json": JSON.stringify({ "eldiro.path": "./eldiro" }),
    eldiro: '#!/bin/sh\ntouch "$HOME/ran"',
  };
  const vscode = await Workbench.start(context, { isTrusted: false, files });

  await vscode.step("gets the user's server, and not its own", async () => {
    await vscode.sees(".statusbar-item", "Restricted Mode");
    await vscode.open("prices.eld");
    await vscode.sees(".codelens-decoration", "Debug test");
    assert.ok(!vscode.has("ran"));
  });

  await vscode.step("is not where a relative path starts", async () => {
    await vscode.configure({ "eldiro.path": "./eldiro" });
    await vscode.sees(".notification-toast", "needs a trusted folder");
    assert.ok(!vscode.has("ran"));
  });
});
