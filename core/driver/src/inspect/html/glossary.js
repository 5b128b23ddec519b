// What the words of the IR mean, and what the steps outside the optimizer do.

/** @type {Map<string, string>} */
const OPERATIONS = new Map(
  Object.entries({
    function: "Names the function, and says where its parameters and results travel.",
    slot: "Bytes in the stack frame. Every variable starts in one, and leaves it once nothing needs its address.",
    parameter: "The incoming argument of this number.",
    phi: "Joins paths: its value is the one listed for the block that control came from.",
    result: "A further result of the call or asm before it.",
    select: "The second operand if the first is not zero, and otherwise the third, without a branch.",
    load: "Reads memory at the address.",
    store: "Writes the value to memory at the address.",
    copy: "Copies bytes: to, from, how many.",
    fill: "Sets bytes to one value: where, the byte, how many.",
    atomic: "Updates memory in one indivisible step, and gives what it held.",
    compare_exchange: "Stores the third operand if memory holds the second, indivisibly, and gives what it held.",
    fence: "Keeps accesses to memory from being reordered across it.",
    call: "Calls a function. “in r7” says which register, by the machine's numbering, takes an argument.",
    asm: "Inline assembly, of which the compiler knows only the operands.",
    jump: "Goes on at the block.",
    branch: "Goes to the first block if the value is not zero, and otherwise to the second.",
    switch: "Goes to the block listed for the value, or else to the first.",
    indirect_jump: "A computed goto, to one of the blocks listed.",
    return: "Leaves the function with these results.",
    unreachable: "Control never gets here, so no code is needed.",
    trap: "Stops the program.",
    stack_allocate: "Takes bytes from the stack, as alloca does.",
    stack_save: "The stack pointer, to be restored later.",
    stack_restore: "Frees what was allocated since the stack pointer was saved.",
    return_address: "Where the function so many frames up returns to.",
    frame_pointer: "The frame pointer of the function so many frames up.",
    incoming_arguments: "The address of the arguments that arrived on the stack.",
    outgoing_arguments: "The address of the next call's stack arguments.",
    saved_arguments: "Where a variadic function keeps its argument registers.",
    thread_local_address: "The address of this thread's copy of a variable.",
    save_context: "Records this point, as __builtin_setjmp does: 0 now, and 1 when resumed.",
    resume_context: "Returns again from where the context was saved.",
    is_constant: "Whether the optimizer finds the operand constant.",
    negate: "Zero less the operand.",
    not: "Flips every bit.",
    add: "The sum, which wraps. Addresses are integers, so this also steps pointers.",
    subtract: "The difference, which wraps.",
    multiply: "The low half of the product.",
    multiply_high: "The high half of the full product. Division by a constant becomes this.",
    divide: "The quotient.",
    remainder: "What division leaves.",
    and: "The bits that are set in both.",
    or: "The bits that are set in either.",
    xor: "The bits that differ.",
    shift_left: "Shifts the bits up, which multiplies by a power of two.",
    shift_right: "Shifts the bits down, which divides by a power of two, rounding down.",
    rotate_left: "Shifts the bits up; those that leave come in at the bottom.",
    count_leading_zeros: "How many zeros stand above the highest set bit.",
    count_trailing_zeros: "How many zeros stand below the lowest set bit.",
    count_ones: "How many bits are set.",
    swap_bytes: "Reverses the order of the bytes.",
    absolute: "Clears the sign.",
    square_root: "The square root.",
    truncate: "Keeps the low bits, as a narrower integer.",
    zero_extend: "Widens an integer with zeros.",
    sign_extend: "Widens an integer with copies of its sign.",
    convert: "Changes to another precision.",
    to_float: "The nearest floating-point number.",
    to_signed: "Rounds towards zero, to a signed integer.",
    to_unsigned: "Rounds towards zero, to an unsigned integer.",
    reinterpret: "The same bits, as another type.",
    equal: "1 if the operands are equal, else 0.",
    not_equal: "1 if the operands differ, else 0.",
    less: "1 if the first operand is less than the second, else 0.",
    less_or_equal: "1 if the first operand is at most the second, else 0.",
    greater: "1 if the first operand is greater than the second, else 0.",
    greater_or_equal: "1 if the first operand is at least the second, else 0.",
    ordered: "1 if neither operand is a NaN, else 0.",
    unordered: "1 if either operand is a NaN, else 0.",
  }),
);

/** @type {Record<string, string>} */
const READINGS = { signed: "as signed", unsigned: "as unsigned", float: "as floating-point" };

/** @param {string} word an operation of the IR */
function meaningOf(word) {
  const [, reading, rest] = /^(signed|unsigned|float)_(.*)/.exec(word) ?? [];
  if (!reading) return OPERATIONS.get(word);
  const meaning = reading === "float" && rest in FLOAT_RESULTS ? FLOAT_RESULTS[rest] : OPERATIONS.get(rest);
  return meaning && `${meaning} It reads its operands ${READINGS[reading]}.`;
}

/** @type {Record<string, string>} */
const FLOAT_RESULTS = {
  add: "The sum.",
  subtract: "The difference.",
  multiply: "The product.",
  negate: "Flips the sign.",
};

/** @type {Record<string, string>} */
const STEPS = {
  lower: "Turns the typed tree into IR, with every variable in a stack slot.",
  unit: "Applies what is known of the whole unit, such as the constants that all calls pass.",
  anchors: "Reaches neighbouring variables from one address.",
  bases: "Gives loads and stores that are far from their base a nearer one.",
  legalize: "Rewrites what the machine cannot do: wide integers, switches, copies, and operations for the runtime.",
  "tail-calls": "Gives a last call a return of its own, so that it can be a jump.",
  "shrink-wrap": "Separates the paths that need no stack frame.",
};
