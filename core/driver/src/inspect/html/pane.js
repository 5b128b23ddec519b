// A scrolling list of rows. Only those in sight are in the document, so its length costs nothing.

const ROW_HEIGHT = 18;
/** Rows beyond each edge, so that quick scrolling shows no blank. */
const SPARE_ROWS = 15;
/** A longer line is cut short. */
const LONGEST_ROW = 600;

class Pane {
  /** @type {Row[]} */
  rows = [];
  /** The row that the keyboard is at. */
  cursor = 0;
  /** The classes of the rows that are lit. @type {Map<number, string>} */
  lights = new Map();
  /** The value or label that is marked wherever it stands. @type {string | undefined} */
  word = undefined;
  /** What to say when there are no rows. */
  excuse = "";
  #first = 0;

  /** @param {string} id @param {(row: Row, index: number) => (Node | string)[]} draw */
  constructor(id, draw) {
    this.section = byId(id);
    this.draw = draw;
    this.sheet = make("div", "sheet");
    this.scroller = make("div", "scroller", this.sheet);
    this.ticks = /** @type {HTMLCanvasElement} */ (make("canvas", "ticks"));
    this.scroller.tabIndex = 0;
    this.scroller.role = "listbox";
    this.scroller.ariaLabel = this.section.textContent;
    this.section.append(this.scroller, this.ticks);
    this.scroller.addEventListener("scroll", () => this.#start() !== this.#first && this.render());
    new ResizeObserver(() => this.render()).observe(this.scroller);
  }

  /** @param {Row[]} rows @param {string} caption @param {string} [excuse] */
  show(rows, caption, excuse = "") {
    [this.rows, this.excuse, this.lights] = [rows, excuse, new Map()];
    this.cursor = Math.max(0, Math.min(this.cursor, rows.length - 1));
    this.section.querySelector("h2 span")?.replaceChildren(caption);
    const widest = rows.reduce((most, row) => Math.max(most, row.text.length + (row.variable?.length ?? 0)), 0);
    this.sheet.style.width = rows.length ? `${Math.min(widest, LONGEST_ROW) + (rows[0].code ? 22 : 8)}ch` : "";
    this.sheet.style.height = `${rows.length * ROW_HEIGHT}px`;
    this.render();
  }

  #start() {
    return Math.max(0, Math.floor(this.scroller.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
  }

  render() {
    this.#first = this.#start();
    const count = Math.ceil(this.scroller.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const elements = this.rows.slice(this.#first, this.#first + count).map((row, offset) => {
      const element = make("div", "row", ...this.draw(row, this.#first + offset));
      element.role = "option";
      element.id = `${this.section.id}-${this.#first + offset}`;
      return element;
    });
    this.sheet.style.paddingTop = `${this.#first * ROW_HEIGHT}px`;
    this.sheet.replaceChildren(...(elements.length ? elements : [make("p", "empty", this.excuse)]));
    this.paint();
  }

  /** Brings the rows' classes up to date, and leaves the elements under the mouse in place. */
  paint() {
    const hasCursor = this.scroller.matches(":focus");
    this.sheet.querySelectorAll(".row").forEach((element, offset) => {
      const index = this.#first + offset;
      const cursor = hasCursor && index === this.cursor ? "cursor" : "";
      element.className = ["row", this.rows[index].kind, this.lights.get(index), cursor].filter(Boolean).join(" ");
    });
    for (const token of this.sheet.querySelectorAll(".value, .label, .symbol")) {
      token.classList.toggle("marked", token.textContent === this.word);
    }
    this.scroller.setAttribute("aria-activedescendant", `${this.section.id}-${this.cursor}`);
    this.#paintTicks();
  }

  /** Shows beside the scroll bar where the changes and the lit rows are. */
  #paintTicks() {
    const [height, context] = [(this.ticks.height = 400), this.ticks.getContext("2d")];
    if (!context || this.rows.length * ROW_HEIGHT <= this.scroller.clientHeight) return;
    const tick = (/** @type {number} */ index) =>
      context.fillRect(0, (index / this.rows.length) * height, this.ticks.width, 2);
    context.fillStyle = "#6b9bd8";
    this.rows.forEach((row, index) => isChange(row) && tick(index));
    context.fillStyle = "#e8890c";
    this.lights.forEach((_, index) => tick(index));
  }

  /** The index of the row that an event is in. @param {Event} event */
  indexAt({ target }) {
    const element = target instanceof Element ? target.closest(".row") : null;
    return element ? Number(element.id.split("-")[1]) : undefined;
  }

  /** Where the cursor goes, passing over gaps. @param {number} distance */
  moved(distance) {
    const target = Math.max(0, Math.min(this.cursor + distance, this.rows.length - 1));
    for (let index = target; distance && this.rows[index]; index += Math.sign(distance)) {
      if (this.rows[index].kind !== "gap") return index;
    }
    return target;
  }

  /** @param {number} index */
  isInSight(index) {
    const top = index * ROW_HEIGHT - this.scroller.scrollTop;
    return top >= 0 && top + ROW_HEIGHT <= this.scroller.clientHeight;
  }

  /** Scrolls a row that is out of sight to the edge if it is just beyond, and else well inside. @param {number} index */
  reveal(index) {
    if (this.isInSight(index)) return;
    const { scrollTop, clientHeight } = this.scroller;
    if (this.isInSight(index - 1)) this.scroller.scrollTop = (index + 1) * ROW_HEIGHT - clientHeight;
    else if (this.isInSight(index + 1)) this.scroller.scrollTop = index * ROW_HEIGHT;
    else this.scroller.scrollTop = index * ROW_HEIGHT - clientHeight / 4;
    if (this.scroller.scrollTop !== scrollTop) this.render();
  }

  /** Brings a lit row into sight, an exact one if there is any. */
  revealLights() {
    const lit = [...this.lights.keys()];
    const exact = lit.filter((index) => this.lights.get(index)?.includes("exact"));
    const best = exact.length ? exact : lit;
    if (best.length === 0 || best.some((index) => this.isInSight(index))) return;
    this.cursor = best[0];
    this.reveal(best[0]);
  }
}

/** @param {Row} row */
function isChange(row) {
  return row.kind in CHANGE_SIGNS;
}

/** Colour is never the only sign of a change. @type {Record<string, string>} */
const CHANGE_SIGNS = { added: "+", removed: "−", changed: "~", moved: "↕" };
