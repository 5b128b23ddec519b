// The page's data, and what is worked out from it. Nothing here touches the document.

/**
 * @typedef {number | null} OriginId indexes `Data.origins`
 * @typedef {[file: number, lineIndex: number, column: number, call: OriginId, callee: string]} Origin
 *   In the body of `callee`, inlined at `call`, if there is one.
 * @typedef {[key: number, text: string, origin: OriginId, variable: string | null]} IrRow
 *   Rows of two steps have one key if they show the same instruction.
 * @typedef {[name: string, rows: IrRow[], runs: number[]]} Step
 *   `runs` has starts and lengths in the rows of the step before, followed by `rows`. Without any, nothing changed.
 * @typedef {[text: string, offset: number, bytes: string, isRelocated: boolean, origin: OriginId]} CodeRow
 * @typedef {[origin: OriginId, decision: string, subject: string, detail: string]} Remark
 * @typedef {{name: string, steps: Step[], code: CodeRow[], remarks: Remark[]}} FunctionData
 * @typedef {[id: number, path: string, lines: [index: number, number: number, text: string][]]} FileData
 * @typedef {{path: string, settings: string, passes: Record<string, string>, files: FileData[], origins: Origin[],
 *   functions: FunctionData[]}} Data
 *
 * @typedef {object} Row a line of any pane
 * @property {string} text
 * @property {string} kind `added`, `removed`, `changed`, `moved`, `gap`, `file` or nothing
 * @property {OriginId} [origin]
 * @property {string | null} [variable]
 * @property {number} [number] of a line of source
 * @property {string} [path] of a line of source
 * @property {boolean} [isInComment] whether a line of source starts in one
 * @property {CodeRow} [code]
 *
 * @typedef {{name: string, rows: IrRow[], idle: string[]}} Version the function after a pass that changed it, and
 *   the passes after that one which did not
 */

/** @type {Data} */
const data = pageData();

/** The lines of all files, one after another. @type {Row[]} */
const sourceRows = [];
/** For each origin, the index of its line there. @type {number[]} */
const lineOfOrigin = (() => {
  const indices = new Map();
  for (const [file, path, lines] of data.files) {
    if (data.files.length > 1) sourceRows.push({ text: path, kind: "file" });
    let [next, isInComment] = [0, false];
    for (const [index, number, text] of lines) {
      if (index !== next) sourceRows.push({ text: "  ⋯", kind: "gap" });
      isInComment &&= index === next;
      indices.set(`${file}:${index}`, sourceRows.length);
      sourceRows.push({ text, kind: "", number, path, isInComment });
      [next, isInComment] = [index + 1, endsInComment(text, isInComment)];
    }
  }
  return data.origins.map(([file, index]) => indices.get(`${file}:${index}`));
})();

/** @param {string} text @param {boolean} startsInComment */
function endsInComment(text, startsInComment) {
  if (!text.includes("*")) return startsInComment;
  const pieces = ((startsInComment ? "/*" : "") + text).match(
    /\/\/.*|\/\*.*?(?:\*\/|$)|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g,
  );
  const last = pieces?.at(-1) ?? "";
  return last.startsWith("/*") && !last.slice(2).endsWith("*/");
}

/** An origin, then the calls that it was inlined at. @param {OriginId | undefined} origin */
function chainOf(origin) {
  const chain = [];
  for (let id = origin ?? null; id !== null; id = data.origins[id][3]) chain.push(id);
  return chain;
}

/** Whether a line of source made what came from `origin`. @param {OriginId | undefined} origin @param {number} line */
function comesFrom(origin, line) {
  for (let id = origin ?? null; id !== null; id = data.origins[id][3]) {
    if (lineOfOrigin[id] === line) return true;
  }
  return false;
}

/** The lines that a function is written on, from its heading. @param {FunctionData} shown */
function linesOf(shown) {
  return (shown.steps[0]?.[1] ?? []).flatMap(([, , origin]) => (origin === null ? [] : [lineOfOrigin[origin]]));
}

/** @param {FunctionData} shown @returns {Version[]} */
function versionsOf(shown) {
  /** @type {Version[]} */
  const versions = [];
  for (const [name, fresh, runs] of shown.steps) {
    const last = versions.at(-1);
    if (runs.length === 0) {
      last?.idle.push(name);
      continue;
    }
    const [pool, rows] = [(last?.rows ?? []).concat(fresh), /** @type {IrRow[]} */ ([])];
    for (let at = 0; at < runs.length; at += 2) {
      for (let index = runs[at]; index < runs[at] + runs[at + 1]; index++) rows.push(pool[index]);
    }
    versions.push({ name, rows, idle: [] });
  }
  return versions;
}

/** The most that can be picked from `numbers` in rising order. @param {number[]} numbers */
function longestRise(numbers) {
  const [ends, previous] = [/** @type {number[]} */ ([]), new Map()];
  for (const number of numbers) {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ends[middle] < number) low = middle + 1;
      else high = middle;
    }
    previous.set(number, ends[low - 1]);
    ends[low] = number;
  }
  const rise = new Set();
  for (let number = ends.at(-1); number !== undefined; number = previous.get(number)) rise.add(number);
  return rise;
}

/**
 * Two versions as columns of one length, in which what stayed in place stands level.
 * @param {IrRow[]} before @param {IrRow[]} after @returns {[Row[], Row[]]}
 */
function compare(before, after) {
  const indices = new Map(before.map(([key], index) => [key, index]));
  const kept = new Set(after.map(([key]) => key));
  const steady = longestRise(after.flatMap(([key]) => indices.get(key) ?? []));
  const [left, right] = /** @type {[Row[], Row[]]} */ ([[], []]);
  /** @type {(row: IrRow, kind: string) => Row} */
  const shown = ([, text, origin, variable], kind) => ({ text, kind, origin, variable });
  let next = 0;
  const catchUp = (/** @type {number} */ end) => {
    for (; next < end; next++) left.push(shown(before[next], kept.has(before[next][0]) ? "moved" : "removed"));
    while (left.length < right.length) left.push({ text: "", kind: "gap" });
    while (right.length < left.length) right.push({ text: "", kind: "gap" });
  };
  for (const row of after) {
    const index = indices.get(row[0]);
    if (index === undefined || !steady.has(index)) {
      right.push(shown(row, index !== undefined ? "moved" : before.length > 0 ? "added" : ""));
      continue;
    }
    catchUp(index);
    const kind = before[next][1] === row[1] ? "" : "changed";
    left.push(shown(before[next++], kind));
    right.push(shown(row, kind));
  }
  catchUp(before.length);
  return [left, right];
}

/** The operation of a line of IR. @param {string} text */
function operationOf(text) {
  return /^(?:%\d+ = \w+ |\$\d+ = )?([a-z_]+)(?: |$)/.exec(text)?.[1];
}

/** The value, slot, block or label that a line defines. @param {string} text */
function definedBy(text) {
  return /^([%$]\d+) = |^([\w.]+):$/.exec(text)?.slice(1).find(Boolean);
}

/** Whether `word` stands in a line, outside its strings. @param {string} text @param {string} word */
function mentions(text, word) {
  return (
    text.includes(word) && (text.match(/"(?:\\.|[^"\\])*"|[%$@]?[\w.]+/g)?.some((found) => found === word) ?? false)
  );
}
