// Paths here start at the root of the repository, where `run` starts the linter.

import js from "@eslint/js";
import globals from "globals";

/** What runs in a browser, as modules. Everything else runs on Node.js. */
const pages = ["crates/lsp/editors/vscode/panel/**"];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: pages, languageOptions: { globals: globals.node } },
  { files: ["**/*.js"], ignores: pages, languageOptions: { sourceType: "commonjs" } },
  { files: pages, languageOptions: { globals: globals.browser } },
];
