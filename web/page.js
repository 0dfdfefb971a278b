// Where the parts of the workbench stand on its page.

import { button, html, iconButton } from "./dom.js";

/**
 * @typedef {object} Parts
 * @property {HTMLElement} title
 * @property {import("./layout.js").Layout} layout
 * @property {HTMLElement} notice
 * @property {Record<"puzzles" | "open" | "download" | "link" | "exportPage", () => void>} commands
 * @property {Record<"heading" | "buttons" | "editor", Element[]>} model The parts of the model's panel.
 * @property {Element[]} panels One for each mode.
 * @property {Element[]} sidePanels
 * @property {Element[]} dialogs
 */

/** @param {Parts} parts */
function header({ title, layout, commands }) {
  const logo = html("img", { src: "icon.svg", alt: "", width: 26, height: 26 });
  const modes = html("div", { class: "button-group" }, ...layout.modeButtons);
  const files = [
    layout.designButton,
    html("button", { type: "button", popovertarget: "rules" }, "Rules"),
    button("Open…", commands.open, { title: "Open a .maze file" }),
    button("Download", commands.download, { title: "Save the model and its values as a .maze file" }),
    button("Link", commands.link, { title: "Copy a link to this position" }),
    button("Export page", commands.exportPage, { title: "Save one web page that plays this puzzle offline" }),
  ];
  return html(
    "header",
    {},
    html("span", { class: "brand" }, logo, "unmaze"),
    title,
    html("nav", { class: "row" }, button("Puzzles", commands.puzzles), modes, layout.modelButton),
    html("nav", { class: "row files" }, ...files),
  );
}

/** @param {Parts["model"]} model */
function modelPanel({ heading, buttons, editor }) {
  const widen = iconButton("wide", "Widen or narrow the editor", () => document.body.classList.toggle("wide"));
  const bar = html("div", { class: "bar" }, ...heading, html("div", { class: "row" }, ...buttons, widen));
  return html("section", { class: "panel model", "aria-label": "Model" }, bar, ...editor);
}

/** @param {Parts} parts */
export function buildPage(parts) {
  const left = html("div", { class: "column editor-column" }, modelPanel(parts.model));
  const right = html("div", { class: "column graph-column" }, ...parts.sidePanels);
  document.body.append(header(parts), parts.notice, html("main", {}, left, ...parts.panels, right), ...parts.dialogs);
}
