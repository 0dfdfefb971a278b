// Colours for a model, a line at a time. Only a text in triple quotes reaches from one line to the next.

/** @typedef {{text: string, kind: string}} Token */

const TRIPLE = '"""';
// crates/lang/src/highlighter_tests.rs checks the words in these patterns against the parser's.
const KINDS = Object.entries({
  comment: /#.*/,
  text: /""".*?(?:"""|$)|"(?:\\.|\{[^{}]*\}|[^"\\])*"?/,
  keyword: /\b(?:and|const|else|enum|fn|for|goal|if|in|let|match|move|not|or|param|puzzle|require|type|var)\b/,
  // These are keywords only where they stand as such.
  contextual:
    /^(?:action|bound|columns|counts|expect|family|invariant|legend|notation|pattern|prefer|reads|record|symmetry|view)\b|\b(?:says|costs|holds|means|while|joined by|of)(?= +[\p{L}\p{N}"({])|\bother(?= +means\b)|\b(?:grid|maze|numbers|words|graph|hexes|triangles)(?= *")/u,
  number: /\b(?:\d[\d_]*|true|false|none)\b/,
  type: /\b(?:[A-Z][a-z]\w*|bool|int|text(?!\())\b|\b(?:array|list|permutation)(?=\[)|\b(?:set|permutation)(?= +of\b)/,
  call: /[\p{L}_][\p{L}\p{N}_]*(?=\()/u,
  plain: /[\p{L}\p{N}_]+|\s+|[^]/u,
});
const TOKEN = new RegExp(KINDS.map(([, pattern]) => `(${pattern.source})`).join("|"), "gu");
/** Past this many characters, the rest of a line is left plain. */
const MAX_LINE_LENGTH = 2000;

/**
 * @param {string} line
 * @param {boolean} isInText Whether triple quotes are open before it.
 * @returns {{tokens: Token[], isInText: boolean}} With whether they are open after it.
 */
export function highlight(line, isInText) {
  const close = isInText ? line.indexOf(TRIPLE) : -1;
  if (isInText && close < 0) return { tokens: [{ text: line, kind: "text" }], isInText };
  const start = isInText ? close + TRIPLE.length : 0;
  const tokens = [{ text: line.slice(0, start), kind: "text" }];
  for (const match of line.slice(start, start + MAX_LINE_LENGTH).matchAll(TOKEN)) {
    tokens.push({ text: match[0], kind: KINDS[match.slice(1).findIndex(Boolean)][0] });
  }
  const last = tokens[tokens.length - 1].text;
  const opens = tokens.length > 1 && last.startsWith(TRIPLE) && !last.slice(TRIPLE.length).endsWith(TRIPLE);
  return { tokens: [...tokens, { text: line.slice(start + MAX_LINE_LENGTH), kind: "plain" }], isInText: opens };
}

/** For each line, whether triple quotes are open before it. @param {string[]} lines */
export function openTexts(lines) {
  let isInText = false;
  return lines.map((line) => {
    const before = isInText;
    if (line.includes(TRIPLE)) ({ isInText } = highlight(line, isInText));
    return before;
  });
}
