// The treemap of an image. Only what is large enough to see becomes an element; the rest of a group is one tile,
// which opens like any other group.

const { image, regions, reasons, rows } = pageData();
const pieces = rows.map(([symbol, file, section, address, flash, ram, kind, reason, keeper]) => {
  return { name: symbol ?? `(unnamed in ${section})`, symbol, file, section, address, flash, ram, kind, reason, keeper };
});

/** In square pixels. */
const SMALLEST_TILE = 120;
const HEADING = 17;
const MOST_LISTED = 100;
const LONGEST_CHAIN = 60;

const view = { memory: "flash", grouping: "by-file", trail: [], chosen: null };
const tiles = new WeakMap();
const bytes = (count) => count.toLocaleString("en-US");
const total = (memory) => pieces.reduce((sum, piece) => sum + piece[memory], 0);
const largestFirst = (first, second) => second.size - first.size;

function group(name, parent) {
  return { name, parent, size: 0, children: [], groups: new Map(), unnamed: new Map() };
}

/** The names of the groups around a piece. A member goes under its archive. */
function groupsOf({ file, section }) {
  const [, archive, member] = /^([^(]+)\((.+)\)$/.exec(file) ?? [];
  const files = archive ? [archive, member] : [file];
  return view.grouping === "by-section" ? [section, ...files] : files;
}

function buildTree() {
  const root = group(image, null);
  const wanted = byId("search").value.toLowerCase();
  const groups = [root];
  for (const piece of pieces) {
    const size = piece[view.memory];
    if (!size || (wanted && !`${piece.name}\n${piece.file}`.toLowerCase().includes(wanted))) continue;
    let parent = root;
    for (const name of groupsOf(piece)) {
      if (!parent.groups.has(name)) {
        groups.push(group(name, parent));
        parent.groups.set(name, groups.at(-1));
        parent.children.push(groups.at(-1));
      }
      parent = parent.groups.get(name);
    }
    let leaf = piece.symbol === null ? parent.unnamed.get(piece.section) : undefined;
    if (leaf) leaf.isScattered = true;
    else parent.children.push((leaf = { name: piece.name, parent, size: 0, piece }));
    if (piece.symbol === null) parent.unnamed.set(piece.section, leaf);
    for (let node = leaf; node; node = node.parent) node.size += size;
  }
  groups.forEach(({ children }) => children.sort(largestFirst));
  view.chosen = null;
  zoom(root);
}

/** A group's children, with those that would be too small to see as one. */
function visibleChildren(node, box) {
  const least = (SMALLEST_TILE * node.size) / (box.width * box.height);
  const count = node.children.findIndex((child) => child.size < least);
  const shown = node.children.slice(0, count < 0 ? undefined : Math.max(count, Math.min(8, node.children.length)));
  const children = node.children.slice(shown.length);
  if (children.length < 2) return node.children;
  const size = children.reduce((sum, child) => sum + child.size, 0);
  return [...shown, { name: `${bytes(children.length)} more`, parent: node, size, children, isRest: true }].sort(largestFirst);
}

/** A group has the colour of its largest piece. */
function kindOf(node) {
  return node.piece ? node.piece.kind : kindOf(node.children[0]);
}

function drawChildren(node, box, into) {
  const children = visibleChildren(node, box);
  squarify(children.map((child) => child.size), box).forEach((place, index) => {
    const child = children[index];
    const { x, y, width, height } = place;
    const isOpen = child.children && !child.isRest && width > 44 && height > 2 * HEADING;
    const tile = make("div", isOpen ? "group" : child.isRest ? "" : kindOf(child));
    if (width > 30 && height >= HEADING) tile.append(child.name);
    if (isOpen || (width > 44 && height >= HEADING + 13)) tile.append(make("small", "", bytes(child.size)));
    tile.classList.toggle("chosen", child === view.chosen);
    tile.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
    tiles.set(tile, child);
    into.append(tile);
    if (isOpen) drawChildren(child, { x: x + 3, y: y + HEADING, width: width - 6, height: height - HEADING - 3 }, into);
  });
}

function draw() {
  const [map, node, drawn] = [byId("map"), view.trail.at(-1), document.createDocumentFragment()];
  const box = { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight };
  if (!node.size) drawn.append(make("p", "muted", "Nothing matches."));
  else if (box.width && box.height) drawChildren(node, box, drawn);
  map.replaceChildren(drawn);
}

function button(className, action, ...children) {
  const element = make("button", className, ...children);
  element.addEventListener("click", action);
  return element;
}

function zoom(node) {
  view.trail = [];
  for (let outer = node; outer; outer = outer.parent) view.trail.unshift(outer);
  const steps = view.trail.flatMap((step) => [" / ", button("", () => zoom(step), step.name)]);
  byId("trail").replaceChildren(...steps.slice(1), make("span", "muted", ` ${bytes(node.size)} bytes`));
  const listed = node.children.slice(0, MOST_LISTED).map((child) => {
    return button("row", () => choose(child), make("span", "", child.name), make("span", "muted", bytes(child.size)));
  });
  byId("largest").replaceChildren(...listed);
  draw();
  describe(view.chosen ?? node);
}

function choose(node) {
  view.chosen = node.piece ? node : null;
  zoom(node.piece ? (view.trail.at(-1).children.includes(node) ? view.trail.at(-1) : node.parent) : node);
}

/** What keeps a piece in the image, and what keeps that. */
function chain(piece) {
  const list = make("ol", "");
  for (let step = piece; step?.reason != null && list.childElementCount < LONGEST_CHAIN; step = pieces[step.keeper]) {
    const keeper = step.keeper === null ? [] : [" ", make("code", "", pieces[step.keeper].name)];
    list.append(make("li", "", make("span", "muted", (step === piece ? "It " : "which ") + reasons[step.reason]), ...keeper));
  }
  return list;
}

function describe(node) {
  const share = ((100 * node.size) / (total(view.memory) || 1)).toFixed(1);
  const lines = [make("h2", "", node.name), make("p", "", `${bytes(node.size)} bytes, ${share}% of ${view.memory === "ram" ? "RAM" : "flash"}`)];
  if (node.piece) {
    const { file, section, address } = node.piece;
    lines.push(make("p", "muted", `${file}, ${section}${node.isScattered ? "" : ` at ${address}`}`));
    if (!node.isScattered) lines.push(chain(node.piece));
  } else {
    lines.push(make("p", "muted", "Point at a symbol to see what keeps it in the image. Click to zoom in; Escape zooms out."));
  }
  byId("details").replaceChildren(...lines);
}

function offer(setting, choices) {
  for (const choice of choices) {
    byId(choice).addEventListener("click", () => {
      view[setting] = choice;
      choices.forEach((other) => byId(other).setAttribute("aria-pressed", String(other === choice)));
      buildTree();
    });
  }
}

byId("image").textContent = image;
byId("flash").textContent = `Flash ${bytes(total("flash"))}`;
byId("ram").textContent = `RAM ${bytes(total("ram"))}`;
for (const { name, used, length } of regions) {
  const level = make("div", used > length ? "over" : "");
  level.style.width = `${(100 * used) / (length || 1)}%`;
  const amount = make("span", "muted", `${bytes(used)} of ${bytes(length)}`);
  byId("regions").append(make("div", "row", make("span", "", name), amount), make("div", "bar", level));
}
offer("memory", ["flash", "ram"]);
offer("grouping", ["by-file", "by-section"]);
byId("search").addEventListener("input", buildTree);

const tileAt = (event) => tiles.get(event.target.closest("div"));
byId("map").addEventListener("click", (event) => tileAt(event) && choose(tileAt(event)));
byId("map").addEventListener("mouseover", (event) => tileAt(event) && describe(tileAt(event)));
byId("map").addEventListener("mouseleave", () => describe(view.chosen ?? view.trail.at(-1)));
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || view.trail.length < 2) return;
  view.chosen = null;
  zoom(view.trail.at(-2));
});
addEventListener("resize", draw);
buildTree();
