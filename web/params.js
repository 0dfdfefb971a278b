// Controls for a model's params and levels.

import { html, iconButton, button, setChildren, thousands, withCode } from "./dom.js";

/**
 * @typedef {import("./drafts.js").Draft} Draft
 * @typedef {{params: Param[] | null, takesLevels: boolean, levels: (string | null)[]}} Settings
 *
 * @typedef {object} Param It is a variable if its name starts with `var `.
 * @property {string} name
 * @property {string} comment
 * @property {"number" | "text" | "drawing" | "board"} kind A board is painted, and has no field.
 * @property {string} value
 * @property {string[] | null} choices
 * @property {string[][] | null} elements The index and the value of each, if it is an array with a menu for each.
 */

/** With more levels than this, one is chosen by its number. */
const MAX_MENU_LEVELS = 2000;
const MAX_ROWS = 8;

/** @param {string} name */
export function isVariable(name) {
  return name.startsWith("var ");
}

export class Params {
  /** The params that say where a game starts, and so give way to a level. @type {string[]} */
  #drawn = [];
  #rows = html("div", { class: "fields" });
  element = html("section", { class: "panel params", "aria-label": "Params and levels", hidden: true }, this.#rows);
  #change;
  #openLevels;
  /** A row is reused while its key is the same, so that it keeps the focus. @type {Map<string, HTMLElement>} */
  #rowsByKey = new Map();

  /**
   * @param {(change: (draft: Draft) => Partial<Draft>) => void} change
   * @param {() => void} openLevels
   */
  constructor(change, openLevels) {
    this.#change = change;
    this.#openLevels = openLevels;
  }

  clear() {
    this.#rowsByKey.clear();
    this.element.hidden = true;
  }

  /**
   * @param {Settings} settings
   * @param {Draft} draft
   */
  show({ params, takesLevels, levels }, draft) {
    const [before, focused] = [this.#rowsByKey, document.activeElement];
    this.#rowsByKey = new Map();
    /** @type {(key: unknown, make: () => HTMLElement, value: string) => HTMLElement} */
    const reuse = (key, make, value) => {
      const row = before.get(JSON.stringify(key)) ?? make();
      this.#rowsByKey.set(JSON.stringify(key), row);
      const field = /** @type {HTMLInputElement | null} */ (row.querySelector("input, select, textarea"));
      if (field && (field !== focused || field.matches("select"))) field.value = value;
      if (field instanceof HTMLTextAreaElement) field.rows = Math.min(MAX_ROWS, field.value.split("\n").length);
      return row;
    };
    if (takesLevels || draft.levels) {
      reuse(
        [draft.levels?.file, levels],
        () => this.#levelRow(draft, levels),
        String(Math.min(draft.level, levels.length)),
      );
    }
    this.#drawn = (params ?? []).filter(({ kind }) => kind === "board" || kind === "drawing").map(({ name }) => name);
    for (const { name, kind } of params ?? []) {
      if (kind === "board" && Object.hasOwn(draft.params, name)) reuse(name, () => this.#paintedRow(name), "");
    }
    for (const param of (params ?? []).filter(({ kind }) => kind !== "board")) {
      const [isSet, elements] = [Object.hasOwn(draft.params, param.name), param.elements];
      const value = elements?.[0]?.[1] ?? (isSet ? String(draft.params[param.name]) : param.value);
      const row = reuse(
        { ...param, value: "", elements: elements?.map(([index]) => index) },
        () => this.#paramRow(param),
        value,
      );
      row.classList.toggle("set", isSet);
      row.classList.toggle("variable", isVariable(param.name));
      const chosen = isSet ? String(draft.params[param.name]).slice(1, -1).split(", ") : [];
      for (const [index, menu] of elements ? row.querySelectorAll("select").entries() : []) {
        menu.value = chosen.length === elements?.length ? chosen[index] : (elements?.[index][1] ?? "");
      }
    }
    const rows = [...this.#rowsByKey.values()];
    setChildren(this.#rows, rows);
    this.element.hidden = rows.length === 0;
  }

  /** A draft's params, without those that would hide a level's position. @param {Draft} draft */
  withoutPosition({ params }) {
    return Object.fromEntries(
      Object.entries(params).filter(([name]) => !isVariable(name) && !this.#drawn.includes(name)),
    );
  }

  /** A blank value resets the param. @type {(name: string, value: string) => void} */
  #set(name, value) {
    this.#change(({ params }) => {
      const others = Object.entries(params).filter(([other]) => other !== name);
      return { params: Object.fromEntries(value.trim() ? [...others, [name, value]] : others) };
    });
  }

  /** @param {string} name */
  #paintedRow(name) {
    const reset = iconButton("cross", `Reset ${name}`, () => this.#set(name, ""));
    const row = html("div", { class: "row param" }, html("span", {}, "Yours, in place of the model's"), reset);
    return html("div", { class: "field set" }, html("label", {}, name), row);
  }

  /** @param {Param} param */
  #paramRow({ name, comment, kind, choices, elements }) {
    const attributes = { id: `param-${name.replace(" ", "-")}`, spellcheck: "false", autocomplete: "off" };
    const menu = (/** @type {import("./dom.js").Attributes} */ own) =>
      html("select", own, ...(choices ?? []).map((choice) => html("option", {}, choice)));
    const menus = elements?.map(([index]) => menu({ "aria-label": `${name.slice("var ".length)} ${index}` }));
    const field = choices
      ? menu(attributes)
      : kind === "drawing"
        ? html("textarea", { ...attributes, wrap: "off" })
        : html("input", { ...attributes, type: kind });
    const list =
      menus &&
      html("div", { class: "elements" }, ...menus.map((each, at) => html("span", {}, elements?.[at][0] ?? "", each)));
    list?.addEventListener("input", () => set(`[${menus?.map(({ value }) => value).join(", ")}]`));
    const set = (/** @type {string} */ value) => this.#set(name, value);
    field.addEventListener("input", () => set(field.value));
    const reset = iconButton("cross", `Reset ${name}`, () => set(""));
    const note = html("small", {}, ...withCode(comment));
    return html(
      "div",
      { class: "field" },
      html("label", { for: attributes.id }, name.replace(/^var /, "")),
      html("div", { class: "row param" }, list ?? field, reset),
      note,
    );
  }

  /**
   * @param {Draft} draft
   * @param {(string | null)[]} titles
   */
  #levelRow({ levels }, titles) {
    const row = (/** @type {Node[]} */ ...controls) =>
      html(
        "div",
        { class: "field" },
        html("label", { for: "level" }, "level"),
        html("div", { class: "row" }, ...controls),
      );
    if (!levels) return row(button("Open a file of levels…", this.#openLevels));
    const option = (/** @type {string | null} */ title, /** @type {number} */ index) =>
      html(
        "option",
        { value: index + 1 },
        title && title !== String(index + 1) ? `${index + 1}. ${title}` : `Level ${index + 1}`,
      );
    const field =
      titles.length > MAX_MENU_LEVELS
        ? html("input", { id: "level", type: "number", min: 1, max: titles.length })
        : html("select", { id: "level" }, ...titles.map(option));
    const go = (/** @type {(level: number) => number} */ where) =>
      this.#change((draft) => ({
        level: Math.max(1, Math.min(titles.length, where(draft.level))),
        params: this.withoutPosition(draft),
      }));
    field.addEventListener("input", () => go(() => parseInt(field.value) || 1));
    const step = (/** @type {number} */ by) => () => go((level) => level + by);
    const steps = html(
      "div",
      { class: "button-group" },
      iconButton("back", "Previous level", step(-1)),
      iconButton("forward", "Next level", step(1)),
    );
    const close = iconButton("cross", "Close the levels", () => this.#change(() => ({ levels: null, level: 1 })));
    const element = row(field, steps, close);
    element.append(html("small", {}, `${thousands(titles.length)} in ${levels.file || "what was pasted"}`));
    return element;
  }
}
