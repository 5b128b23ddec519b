// Keeps the panes in step with the function, the pass and the row that are chosen.

/** @typedef {{pane: Pane, index: number, word?: string}} Focus a row, and perhaps one of its values */

const source = new Pane("source", (row, index) => drawSource(row, remarksByLine.get(index)?.some(isNotable) ?? false));
const before = new Pane("before", drawIr);
const after = new Pane("after", drawIr);
const code = new Pane("code", drawCode);
const panes = [source, before, after, code];
const picker = /** @type {HTMLSelectElement} */ (byId("functions"));

/** For each line of source, the index of the function that is written there. @type {Map<number, number>} */
const owners = new Map(data.functions.flatMap((shown, index) => linesOf(shown).map((line) => [line, index])));
/** @type {Map<number, Remark[]>} */
let remarksByLine = new Map();
/** @type {Version[]} */
let versions = [];
let step = 0;
/** What was clicked, or reached by keyboard. @type {Focus | undefined} */
let pinned;
/** What the mouse is over, which comes first. @type {Focus | undefined} */
let hovered;

/** Nearly every variable is promoted. @param {Remark} remark */
function isNotable([, decision]) {
  return decision !== "promoted-to-register";
}

/** @param {number} index @param {boolean} [movesSource] */
function showFunction(index, movesSource = true) {
  const shown = data.functions[index];
  if (!shown) return;
  picker.selectedIndex = index;
  [versions, remarksByLine, pinned, hovered] = [versionsOf(shown), new Map(), undefined, undefined];
  for (const remark of shown.remarks.filter(([origin]) => origin !== null)) {
    const line = lineOfOrigin[remark[0] ?? 0];
    remarksByLine.set(line, [...(remarksByLine.get(line) ?? []), remark]);
  }
  const rows = shown.code.map((row) => ({ text: row[0], kind: "", origin: row[4], code: row }));
  const widest = shown.code.reduce((most, row) => Math.max(most, packed(row[2]).length), 0);
  code.section.style.setProperty("--bytes", `${widest}`);
  code.show(rows, counted(bytesIn(rows), "byte"), "It has no code of its own: it is unused, or inlined everywhere.");
  for (const pane of [before, after, code]) [pane.scroller.scrollTop, pane.cursor] = [0, 0];
  const [heading] = linesOf(shown);
  if (movesSource && heading !== undefined) {
    [source.cursor, source.scroller.scrollTop] = [heading, (heading - 2) * ROW_HEIGHT];
  }
  source.render();
  listSteps();
  showStep(versions.length - 1, false);
}

function listSteps() {
  const sizes = versions.map(({ rows }) => rows.filter(([key]) => key % 4 < 2).length);
  byId("steps").replaceChildren(
    ...versions.map(({ name }, index) => {
      const growth = sizes[index] - (sizes[index - 1] ?? 0);
      const figure = index === 0 ? `${growth}` : growth > 0 ? `+${growth}` : `−${-growth}`;
      const button = make(
        "button",
        "",
        name,
        ...(growth ? [make("small", growth > 0 ? "grew" : "shrank", figure)] : []),
      );
      button.title = `${counted(sizes[index], "operation")} after it`;
      button.addEventListener("click", () => showStep(index));
      return button;
    }),
  );
}

/** @param {number} index @param {boolean} [seeksChange] */
function showStep(index, seeksChange = true) {
  step = Math.max(0, Math.min(index, versions.length - 1));
  const { name, rows, idle } = versions[step] ?? { name: "", rows: [], idle: [] };
  // A row of IR has no place in another version, so its line of source takes over.
  if (pinned?.pane === before || pinned?.pane === after) {
    const origin = pinned.pane.rows[pinned.index]?.origin ?? null;
    pinned = origin === null ? undefined : { pane: source, index: lineOfOrigin[origin] };
  }
  hovered = undefined;
  const [left, right] = compare(versions[step - 1]?.rows ?? [], rows);
  const noIr = "It has no IR: it is assembly, or instructions that several functions share.";
  before.show(step > 0 ? left : [], name, name ? "Before this step there is only the source." : noIr);
  after.show(right, name, noIr);
  [...byId("steps").children].forEach((button, at) => {
    button.ariaCurrent = at === step ? "step" : null;
    if (button instanceof HTMLElement) button.tabIndex = at === step ? 0 : -1;
    if (at === step) button.scrollIntoView({ block: "nearest" });
  });
  const rest = idle.length ? `  Then, with no change: ${idle.join(", ")}.` : "";
  byId("summary").replaceChildren(
    make("b", "", name),
    ` ${data.passes[name] ?? STEPS[name] ?? ""}`,
    make("span", "muted", rest),
  );
  update();
  const changes = changedRows();
  if (pinned) after.revealLights();
  else if (seeksChange && changes.length && !changes.some((row) => after.isInSight(row))) after.reveal(changes[0]);
}

/** The first row of each run of changes. */
function changedRows() {
  const differs = (/** @type {number} */ index) =>
    [before, after].some(({ rows }) => rows[index] && isChange(rows[index]));
  return after.rows.flatMap((_, index) => (differs(index) && !differs(index - 1) ? [index] : []));
}

/** Lights what goes with the focus in every pane, and explains it. */
function update() {
  const focus = hovered ?? pinned;
  const row = focus?.pane.rows[focus.index];
  const chain = chainOf(row?.origin).map((id) => lineOfOrigin[id]);
  const line = focus?.pane === source ? focus.index : chain[0];
  const word = row && focus.pane !== source ? (focus.word ?? definedBy(row.text)) : undefined;
  source.lights = new Map(chain.map((index, depth) => [index, depth ? "lit" : "lit exact"]));
  if (focus?.pane === source && row?.number !== undefined) source.lights.set(focus.index, "lit exact");
  for (const pane of [before, after, code]) {
    pane.lights = new Map();
    pane.word = (pane === code) === (focus?.pane === code) ? word : undefined;
    pane.rows.forEach(({ origin }, index) => {
      if (line === undefined || !comesFrom(origin, line)) return;
      pane.lights.set(index, origin === row?.origin || focus?.pane === source ? "lit exact" : "lit");
    });
  }
  panes.forEach((pane) => pane.paint());
  const columns = focus && row ? explain(focus, row, line, word) : [];
  const parts = columns.map((column) => make("div", "", ...column));
  byId("details").replaceChildren(
    ...(parts.length ? parts : [make("div", "muted", ...HINTS.map((it) => paragraph(it)))]),
  );
}

/** @param {Focus} focus @param {Row} row @param {number | undefined} line @param {string | undefined} word */
function explain({ pane, index }, row, line, word) {
  if (row.kind === "gap" || row.kind === "file") return [];
  const remarks = describeRemarks(remarksByLine.get(line ?? -1) ?? []);
  const aside = word ? describeUses(pane.rows, word) : remarks;
  if (pane === code) return [describeCode(row, versions.at(-1)?.rows ?? []), aside];
  if (pane !== source) return [describeIr(row), aside];
  const owner = owners.get(index) ?? picker.selectedIndex;
  if (owner !== picker.selectedIndex && after.lights.size + code.lights.size === 0) {
    return [[paragraph("Click to show ", make("code", "symbol", data.functions[owner].name), ".")]];
  }
  const lit = (/** @type {Pane} */ other) => [...other.lights.keys()].map((at) => other.rows[at]);
  return [describeLine(row, lit(after), lit(code)), remarks];
}

/** @param {Focus} focus */
function pin(focus) {
  const { pane, index } = focus;
  const owner = pane === source ? owners.get(index) : undefined;
  const isHere = () => [after, code].some(({ rows }) => rows.some(({ origin }) => comesFrom(origin, index)));
  if (owner !== undefined && owner !== picker.selectedIndex && !isHere()) showFunction(owner, false);
  [pinned, hovered, pane.cursor] = [focus, undefined, index];
  pane.scroller.focus();
  pane.reveal(index);
  update();
  const followers = pane === before ? [source, code] : [source, after, code];
  followers.filter((other) => other !== pane).forEach((other) => other.revealLights());
}

/** @param {Pane} pane @param {Event} event @returns {Focus | undefined} */
function focusAt(pane, event) {
  const [index, { target }] = [pane.indexAt(event), event];
  const token = target instanceof Element ? target.closest(".value, .label, .symbol") : null;
  return index === undefined ? undefined : { pane, index, word: token?.textContent ?? undefined };
}

/** The next of `indices` after `from`, or with `direction` -1 the one before, going round at the end.
 * @param {number[]} indices @param {number} from */
function following(indices, from, direction = 1) {
  const ordered = direction > 0 ? indices : indices.toReversed();
  return ordered.find((index) => (index - from) * direction > 0) ?? ordered.at(0);
}

/** @param {number} direction */
function goToChange(direction) {
  const index = following(changedRows(), pinned?.pane === before ? before.cursor : after.cursor, direction);
  if (index === undefined) return;
  pin({ pane: after.rows[index].kind === "gap" && !before.section.hidden ? before : after, index });
}

function goToUse() {
  const { pane, index } = pinned ?? { pane: source, index: 0 };
  const word = pinned?.word ?? (pane === source ? undefined : definedBy(pane.rows[index].text));
  const next =
    word &&
    following(
      pane.rows.flatMap((row, at) => (mentions(row.text, word) ? [at] : [])),
      index,
    );
  if (typeof next === "number") pin({ pane, index: next, word });
}

function toggleBefore() {
  before.section.hidden = !before.section.hidden;
  before.scroller.scrollTop = after.scroller.scrollTop;
  byId("toggle-before").ariaPressed = `${!before.section.hidden}`;
}

/** @type {Record<string, () => void>} */
const COMMANDS = {
  "[": () => showStep(step - 1),
  "]": () => showStep(step + 1),
  ",": () => showFunction(picker.selectedIndex - 1),
  ".": () => showFunction(picker.selectedIndex + 1),
  n: () => goToChange(1),
  p: () => goToChange(-1),
  u: goToUse,
  b: toggleBefore,
  f: () => picker.focus(),
  Escape() {
    [pinned, hovered] = [undefined, undefined];
    update();
  },
};

/** How far a key moves the cursor. @type {Record<string, number>} */
const MOVES = { ArrowUp: -1, ArrowDown: 1, PageUp: -25, PageDown: 25, Home: -Infinity, End: Infinity, Enter: 0 };

document.addEventListener("keydown", (event) => {
  // AltGr, which some keyboards need for a bracket, counts as both Control and Alt.
  if (event.metaKey || (event.ctrlKey !== event.altKey && event.key !== "[" && event.key !== "]")) return;
  const pane = panes.find(({ scroller }) => scroller === event.target);
  if (event.target === picker) {
    if (event.key === "Escape") after.scroller.focus();
    return;
  }
  if (pane?.rows.length && event.key in MOVES) {
    pin({ pane, index: pane.moved(MOVES[event.key]) });
  } else if (event.key in COMMANDS) COMMANDS[event.key]();
  else return;
  event.preventDefault();
});

for (const pane of panes) {
  pane.scroller.addEventListener("mousemove", (event) => {
    const focus = focusAt(pane, event);
    if (focus?.pane === hovered?.pane && focus?.index === hovered?.index && focus?.word === hovered?.word) return;
    hovered = focus;
    update();
  });
  pane.scroller.addEventListener("mouseleave", () => {
    hovered = undefined;
    update();
  });
  pane.scroller.addEventListener("click", (event) => {
    const focus = focusAt(pane, event);
    if (focus) pin(focus);
  });
  for (const name of ["focus", "blur"]) pane.scroller.addEventListener(name, () => pane.paint());
}
for (const [leader, follower] of [
  [before, after],
  [after, before],
]) {
  leader.scroller.addEventListener("scroll", () => {
    if (leader.rows.length && !leader.section.hidden) follower.scroller.scrollTop = leader.scroller.scrollTop;
  });
}
picker.addEventListener("change", () => showFunction(picker.selectedIndex));
byId("toggle-before").addEventListener("click", toggleBefore);

byId("path").textContent = data.path;
byId("settings").textContent = data.settings;
for (const { name, code } of data.functions) picker.append(new Option(code.length ? name : `${name} (no code)`));
const lastLine = sourceRows.reduce((most, { number }) => Math.max(most, number ?? 0), 0);
source.section.style.setProperty("--digits", `${`${lastLine}`.length}`);
source.show(sourceRows, fileName(data.path));
for (const pane of [before, after, code]) pane.show([], "", "The file defines no function.");
if (innerWidth < 1200) toggleBefore();
// The largest function is the likeliest to be of interest.
const codeSizes = data.functions.map((shown) => shown.code.length);
showFunction(codeSizes.indexOf(codeSizes.reduce((most, size) => Math.max(most, size), 0)));
