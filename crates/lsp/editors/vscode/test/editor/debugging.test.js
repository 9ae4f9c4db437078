const { test } = require("node:test");

const { Workbench } = require("./workbench");

const VARIABLE = ".debug-variables .monaco-list-row";
const CONSOLE = ".repl .monaco-list-row";

/**
 * @param {Workbench} vscode
 * @param {string} name The function of the innermost frame.
 * @param {string} file
 * @param {number} line
 */
function stopsAt(vscode, name, file, line) {
  return vscode.sees(".debug-call-stack .monaco-list-row[data-index='0']", new RegExp(`^${name}.*${file}${line}:`));
}

/** @param {Workbench} vscode */
function ends(vscode) {
  return vscode.page.locator(".debug-toolbar").waitFor({ state: "hidden" });
}

test("finding a bug in three modules, with no launch.json", async (context) => {
  const files = { "quote.eld": "print(discount(50, 20))\nuse prices::discount\n" };
  const vscode = await Workbench.start(context, { isTrusted: true, files });
  const { page, step } = vscode;

  await step("F5 in a module runs the program to a conditional breakpoint", async () => {
    await vscode.open("cart.eld", 9);
    await vscode.sees(".view-line", /full:\sInt/);
    await vscode.command("Debug: Add Conditional Breakpoint");
    await vscode.enter(".breakpoint-widget", 'item.name == "ink"');
    await page.locator(".codicon-debug-breakpoint-conditional").first().waitFor();
    await vscode.press("F5");
    await stopsAt(vscode, "total", "cart.eld", 9);
    await vscode.sees(VARIABLE, /^sum =\s?600$/);
    await (await vscode.sees(VARIABLE, /^item =/)).click();
    await vscode.sees(VARIABLE, /^count =\s?10$/);
  });

  await step("a watch and the console evaluate, and survive a mistake", async () => {
    await page.locator(".pane-header", { hasText: "Watch" }).hover();
    await page.getByRole("button", { name: "Add Expression" }).click();
    await page.locator(".debug-watch input").fill("discount(7000, 10)");
    await vscode.press("Enter");
    await vscode.sees(".debug-watch .monaco-list-row", /=\s?0$/);
    await vscode.command("Focus on Debug Console View");
    await vscode.enter(".repl", "ful + 1");
    await vscode.sees(CONSOLE, /error.*`ful`/);
    await vscode.enter(".repl", "items.map(|it| it.count)");
    await vscode.sees(CONSOLE, "[4, 10, 12]");
  });

  await step("stepping leads to the bug", async () => {
    await vscode.press("F11");
    await stopsAt(vscode, "discount", "prices.eld", 4);
    await vscode.press("F10");
    await stopsAt(vscode, "discount", "prices.eld", 5);
    await vscode.sees(VARIABLE, /^percent =\s?0$/);
  });

  await step("the rest of the run prints the wrong sum", async () => {
    await vscode.press("Shift+F11");
    await stopsAt(vscode, "total", "cart.eld", 9);
    await vscode.press("F5");
    await vscode.sees(CONSOLE, "cost 108.40");
    await ends(vscode);
  });

  await step("Ctrl+F5 saves the fix, asks which program is meant, and passes the breakpoint", async () => {
    await vscode.open("prices.eld", 4, 29);
    await page.keyboard.type("=");
    await vscode.press("Control+F5");
    await vscode.sees(".quick-input-list .monaco-list-row", "quote.eld");
    await (await vscode.sees(".quick-input-list .monaco-list-row", "main.eld")).click();
    await vscode.sees(CONSOLE, "cost 101.40");
    await ends(vscode);
  });

  await step("a test is debugged from its link, and from the cursor", async () => {
    await vscode.open("prices.eld", 10);
    await vscode.press("F9");
    const link = await vscode.sees(".codelens-decoration a", "Debug test");
    for (const start of [() => link.click(), () => vscode.command("Eldiro: Debug the Test at the Cursor")]) {
      await start();
      await stopsAt(vscode, ".*dozen", "prices.eld", 10);
      await vscode.sees(VARIABLE, /^off =\s?100$/);
      await vscode.press("F5");
      await ends(vscode);
    }
  });

  await step("F5 says what to do if the command is missing", async () => {
    await vscode.configure({ "eldiro.path": "no-such-eldiro" });
    await vscode.sees(".notification-toast", "Open Settings");
    await vscode.open("main.eld");
    await vscode.press("F5");
    await vscode.sees(".monaco-dialog-box", /"no-such-eldiro" was not found.*cargo install/s);
  });
});

test("launch.json", async (context) => {
  const configuration = {
    type: "eldiro",
    request: "launch",
    name: "Echo",
    program: "my tools/echo.eld",
    args: ["a b"],
    env: { GREETING: "héllo" },
    stdin: "input.txt",
    stopOnEntry: true,
    stepIntoLibrary: true,
  };
  const echo = [
    "let doubled = [1, 2].map(|n| n * 2)",
    'print((std::env::args(), std::env::var("GREETING"), std::io::read_line()))',
    "let large = (0..100_000).to_list()",
    "print(doubled[large.len()])",
  ];
  const files = {
    ".vscode/launch.json": JSON.stringify({ configurations: [configuration] }),
    "my tools/echo.eld": echo.join("\r\n"),
    "input.txt": "typed\n",
    "spin.eld": "let mut n = 0\nloop { n = (n + 1) % 7 }\n",
    "wrong.eld": 'let n: Int = "one"\n',
  };
  const vscode = await Workbench.start(context, { isTrusted: true, files });
  const { step } = vscode;

  await step("an endless loop can be paused, restarted and stopped", async () => {
    await vscode.open("spin.eld");
    await vscode.sees(".view-line", /n:\sInt/);
    await vscode.command("View: Show Run and Debug");
    await vscode.command("Eldiro: Debug This File");
    await vscode.sees(".pane-header", "Running");
    await vscode.press("F6");
    await stopsAt(vscode, "<top level>", "spin.eld", 2);
    await vscode.press("Control+Shift+F5");
    await vscode.sees(".pane-header", "Running");
    await vscode.press("Shift+F5");
    await ends(vscode);
  });

  await step("a program that does not compile says why", async () => {
    await vscode.open("wrong.eld");
    await vscode.command("Eldiro: Run This File");
    await vscode.sees(".monaco-dialog-box", "expected `Int`");
    await vscode.press("Escape");
    await ends(vscode);
  });

  // This is not first, because in its first seconds VS Code cannot open a source that an adapter sends.
  await step("a run stops on entry, and steps into the library", async () => {
    await vscode.press("F5");
    await stopsAt(vscode, "<top level>", "echo.eld", 1);
    await vscode.press("F11");
    await vscode.sees(".tab.active", "list.eld");
    await vscode.sees(".view-line", /fn\smap/);
    await vscode.sees(".statusbar-item", /^\s*Eldiro\s*$/);
  });

  await step("it gets its arguments and input, and an error stops it", async () => {
    await vscode.press("F5");
    await stopsAt(vscode, "<top level>", "echo.eld", 4);
    await vscode.sees(CONSOLE, "index 100000 is out of range");
    await vscode.sees(CONSOLE, '(["a b"], Some("héllo"), Some("typed"))');
    await (await vscode.sees(VARIABLE, /^large =/)).click();
    await vscode.sees(VARIABLE, "[0..9999]");
    await vscode.press("Shift+F5");
    await ends(vscode);
  });

  await step("a snippet adds a configuration", async () => {
    await vscode.command("Debug: Add Configuration");
    await (await vscode.sees(".suggest-widget .monaco-list-row", "Eldiro: Launch")).click();
    await vscode.sees(".view-line", "${workspaceFolder}/main.eld");
  });
});
