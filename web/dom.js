// Building elements. Strings only ever become text nodes.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes One that is false or missing is removed.
 * @param {(Node | string)[]} children
 */
export function updateElement(element, attributes, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return updateElement(document.createElement(tag), attributes, ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return updateElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, ...children);
}

/**
 * @param {Node | string} content
 * @param {() => unknown} action
 * @param {Attributes} attributes
 */
export function button(content, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, content);
  element.addEventListener("click", () => action());
  return element;
}

/** Like `replaceChildren`, but a child that stays in its order keeps the focus. @type {(parent: Element, children: Element[]) => void} */
export function setChildren(parent, children) {
  const kept = new Set(children);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/** SVG paths in a 16 by 16 view box. */
const ICONS = {
  restart: "M4 3v10M12.5 3.5 7 8l5.5 4.5z",
  back: "M10 3.5 5.5 8l4.5 4.5",
  forward: "M6 3.5 10.5 8 6 12.5",
  play: "M5 3v10l8-5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  fit: "M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3",
  wide: "M2.5 8h11M5 5.5 2.5 8 5 10.5M11 5.5 13.5 8 11 10.5",
  move: "M2 8h12M8 2v12M4 6 2 8l2 2M12 6l2 2-2 2M6 4l2-2 2 2M6 12l2 2 2-2",
  wall: "M3 13V3h10M8 13V8h5",
  cross: "M4.5 4.5l7 7M11.5 4.5l-7 7",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => unknown} action
 * @param {string} [key] Its keyboard shortcut.
 */
export function iconButton(name, label, action, key) {
  return button(icon(name), action, { class: "square", "aria-label": label, title: key ? `${label} (${key})` : label });
}

/** @param {number} number */
export function thousands(number) {
  return number.toLocaleString("en");
}

/**
 * @param {number} number
 * @param {string[]} noun The singular and the plural.
 */
export function counted(number, noun) {
  return `${thousands(number)} ${noun[number === 1 ? 0 : 1]}`;
}

/** A puzzle's opening comment, with its lines run together. @param {string} about */
export function paragraphs(about) {
  const texts = about.split(/\n\s*\n/).filter((text) => text.trim());
  return texts.map((text) => html("p", {}, ...withCode(text)));
}

/** Wraps what stands between backticks in <code> elements. @param {string} text */
export function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? html("code", {}, part) : part));
}
