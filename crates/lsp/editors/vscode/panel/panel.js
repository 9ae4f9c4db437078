// The page of the stages panel. It draws what src/stages.js sends, always as text.

/* global acquireVsCodeApi */

/** @import { Choice, View } from "./messages" */

/** @type {import("vscode-webview").WebviewApi<Choice>} */
const editor = acquireVsCodeApi();

const [stages, subject, text] = ["stages", "subject", "text"].map(
  (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
);

/** A browser takes seconds to lay out more, and would do so at each pause in the typing. */
const MAX_LINES = 10_000;

/** @type {View | undefined} */
let shown;

/** @param {Choice} choice */
function choose(choice) {
  editor.setState(choice);
  editor.postMessage(choice);
}

/** @param {View} view */
function draw(view) {
  // The buttons are kept where they can be, since one of them may have the focus.
  if (JSON.stringify(view.stages) !== JSON.stringify(shown?.stages)) {
    stages.replaceChildren(...view.stages.map(buttonFor));
  }
  for (const button of stages.children) button.ariaPressed = String(button.textContent === view.stage);
  subject.textContent = view.subject;
  if (view.text !== shown?.text) text.textContent = shorten(view.text);
  text.classList.toggle("problem", view.isProblem);
  if (view.stage !== shown?.stage || view.subject !== shown.subject) text.scrollTo(0, 0);
  shown = view;
}

/** @param {View["stages"][number]} stage */
function buttonFor({ name, description }) {
  const button = document.createElement("button");
  button.textContent = name;
  button.title = description;
  button.addEventListener("click", () => choose({ stage: name }));
  return button;
}

/** @param {string} whole */
function shorten(whole) {
  const lines = whole.trimEnd().split("\n");
  const more = lines.length - MAX_LINES;
  if (more <= 0) return whole;
  return `${lines.slice(0, MAX_LINES).join("\n")}\n\n… and ${more} more lines. Select some code to see only its part.`;
}

window.addEventListener("message", (event) => draw(event.data));
choose(editor.getState() ?? { stage: "ast" });
