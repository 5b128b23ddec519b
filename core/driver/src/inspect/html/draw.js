// The contents of a row, coloured. Each group's name in a pattern is the class of what it matches.

/** @param {...RegExp} patterns */
const anyOf = (...patterns) => new RegExp(patterns.map((pattern) => pattern.source).join("|"), "g");

const C_TOKENS = anyOf(
  /(?<comment>\/\/.*|\/\*.*?(?:\*\/|$))/,
  /(?<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')/,
  /(?<keyword>^\s*#\s*\w+|\b(?:if|else|for|while|do|switch|case|default|break|continue|return|goto|sizeof)\b)/,
  /(?<specifier>\b(?:typedef|struct|union|enum|static|extern|inline|const|volatile|register)\b)/,
  /(?<basic>\b(?:void|char|short|int|long|float|double|signed|unsigned|bool)\b)/,
  /(?<number>\b\d[\w.]*)/,
);
const IR_TOKENS = anyOf(
  /(?<symbol>@(?:"(?:\\.|[^"\\])*"|[\w.]+))/,
  /(?<string>"(?:\\.|[^"\\])*")/,
  /(?<value>[%$]\d+)/,
  /(?<label>\bb\d+\b)/,
  /(?<type>\b[if]\d+\b)/,
  /(?<number>-?\b\d[\w.]*)/,
  /(?<operation>(?<=^|= |= [if]\d+ )[a-z_]+\b)/,
);
const CODE_TOKENS = anyOf(/(?<label>\.L[\w.]+)/, /(?<operation>^[\w.]+(?= |$))/, /(?<number>[#$]?-?\b\d\w*)/);
/** How many of an instruction's bytes its row has room for. */
const BYTES_IN_ROW = 5;

/** @param {string} text @param {RegExp} tokens */
function coloured(text, tokens) {
  const shown = text.length > LONGEST_ROW ? `${text.slice(0, LONGEST_ROW)}…` : text;
  const parts = [];
  let end = 0;
  for (const match of shown.matchAll(tokens)) {
    const [className] = Object.entries(match.groups ?? {}).find(([, found]) => found !== undefined) ?? [""];
    parts.push(shown.slice(end, match.index), make("span", className, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, shown.slice(end)];
}

/** @param {Row} row @param {boolean} hasRemarks */
function drawSource({ text, number, isInComment }, hasRemarks) {
  if (number === undefined) return [text];
  const close = text.indexOf("*/");
  const split = !isInComment ? 0 : close < 0 ? text.length : close + 2;
  const margin = [make("span", "gutter", `${number}`), make("span", "dot", hasRemarks ? "•" : " ")];
  return [...margin, make("span", "comment", text.slice(0, split)), ...coloured(text.slice(split), C_TOKENS)];
}

/** @param {Row} row */
function drawIr({ text, kind, variable }) {
  const indent = text.endsWith(":") || text.startsWith("function ") ? "" : "  ";
  const name = variable ? [make("span", "name", `  ${variable}`)] : [];
  return [make("span", "gutter", CHANGE_SIGNS[kind] ?? " "), indent, ...coloured(text, IR_TOKENS), ...name];
}

/** @param {string} bytes */
function packed(bytes) {
  const digits = bytes.replaceAll(" ", "");
  return digits.length > 2 * BYTES_IN_ROW ? `${digits.slice(0, 2 * BYTES_IN_ROW - 2)}…` : digits;
}

/** @param {Row} row */
function drawCode({ text, code }) {
  if (!code?.[2]) return [" ", ...coloured(text, CODE_TOKENS)];
  const [, offset, bytes, isRelocated] = code;
  const margin = make("span", "gutter", offset.toString(16));
  return [
    margin,
    make("span", isRelocated ? "bytes relocated" : "bytes", packed(bytes)),
    ...coloured(text, CODE_TOKENS),
  ];
}
