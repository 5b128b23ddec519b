// What the panel below the panes says of the row that is pointed at.

/** More uses than this are counted, and not listed. */
const USES_LISTED = 40;

/** What the panel says until something is pointed at. */
const HINTS = [
  "Point at a line to see what it became, or at a value to see its uses.",
  "Click to hold it, and to bring the other panes along.",
  "A dot marks a line that has remarks.",
];

/** @param {...(Node | string)} parts */
const paragraph = (...parts) => make("p", "", ...parts);
/** @param {number} count @param {string} thing */
const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;
const fileName = (path = "") => path.slice(path.lastIndexOf("/") + 1);
/** @param {Row[]} rows */
const bytesIn = (rows) => rows.reduce((sum, { code }) => sum + (code?.[2] ? (code[2].length + 1) / 3 : 0), 0);
/** @param {string} text */
const isInstruction = (text) => !["function", "slot", undefined].includes(operationOf(text));

/** @param {string} word */
function describeOperation(word) {
  return paragraph(make("code", "operation", word), `: ${meaningOf(word) ?? ""}`);
}

/** The line that something came from, and the calls that brought it here. @param {OriginId | undefined} origin */
function describeOrigin(origin) {
  return chainOf(origin).map((id, depth) => {
    const [{ path, number, text }, [, , column, , callee]] = [sourceRows[lineOfOrigin[id]], data.origins[id]];
    const place = `${depth ? "inlined at" : "From"} ${fileName(path)}:${number}:${column}${callee ? `, in ${callee}` : ""}  `;
    return paragraph(make("span", "muted", place), make("code", "", ...coloured(text.trim(), C_TOKENS)));
  });
}

/** @param {Remark[]} remarks */
function describeRemarks(remarks) {
  const distinct = new Map(remarks.map((remark) => [remark.slice(1).join(), remark]));
  return [...distinct.values()].map(([, decision, subject, detail]) =>
    paragraph(make("b", "decision", decision), " ", make("code", "value", subject), `: ${detail}`),
  );
}

/** @param {Row[]} rows @param {string} word */
function describeUses(rows, word) {
  const definition = rows.find((row) => definedBy(row.text) === word);
  const uses = rows.filter((row) =>
    row !== definition ? mentions(row.text, word) : mentions(row.text.slice(word.length), word),
  );
  const variable = definition?.variable ? `, the variable ${definition.variable},` : "";
  const heading = paragraph(make("code", "value", word), `${variable} has ${counted(uses.length, "use")}`);
  const tokens = rows[0].code ? CODE_TOKENS : IR_TOKENS;
  return [
    heading,
    ...uses.slice(0, USES_LISTED).map((row) => make("p", "use", make("code", "", ...coloured(row.text, tokens)))),
  ];
}

/** @param {Row} row @param {Row[]} ir @param {Row[]} code what is lit in those panes */
function describeLine({ path, number }, ir, code) {
  const operations = counted(ir.filter((row) => isInstruction(row.text)).length, "operation");
  const instructions = counted(code.length, "instruction");
  const made = `: ${operations} after this pass; in the end ${instructions}, ${counted(bytesIn(code), "byte")}.`;
  return [paragraph(make("b", "", `${fileName(path)}:${number}`), made)];
}

/** @param {Row} row */
function describeIr({ text, origin }) {
  const operation = operationOf(text);
  const meaning = operation
    ? describeOperation(operation)
    : paragraph("A block: instructions that always run together.");
  return [paragraph(make("code", "", ...coloured(text, IR_TOKENS))), meaning, ...describeOrigin(origin)];
}

/** @param {Row} row @param {IrRow[]} finalIr */
function describeCode({ text, code, origin }, finalIr) {
  if (!code?.[2]) return [paragraph("A label: somewhere that code jumps to or reads from.")];
  const [, offset, bytes, isRelocated] = code;
  const linking = isRelocated ? " The linker fills in an address." : "";
  const encoding = ` at 0x${offset.toString(16)}, ${counted(bytes.split(" ").length, "byte")}: ${bytes}.${linking}`;
  const sources = new Set(
    finalIr.filter((row) => origin !== null && row[2] === origin).map((row) => operationOf(row[1])),
  );
  const purposes = [...sources].flatMap((word) => {
    if (word === "function") return paragraph("Part of the prologue, which builds the stack frame.");
    return word && word !== "slot" ? paragraph("Made for ", ...describeOperation(word).childNodes) : [];
  });
  return [paragraph(make("code", "", text), encoding), ...purposes.slice(0, 2), ...describeOrigin(origin)];
}
