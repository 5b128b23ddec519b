"""Checks that run inside gdb, on a program that has been started. Each ends gdb with 0 only if it holds.

record() notes the variables at every row of the line table of an unoptimized build by GCC, which fills what is
not initialized with a pattern. compare() stops at every statement of another build: what gdb shows there must
be a part of one of those notes, and the stops must come in the order of the notes.

unwind() runs a call one instruction at a time. At each, gdb must find the caller with its registers as they were.
backtrace() stops once, and compares the names of the frames.
"""

import contextlib
import json
import re
import subprocess

import gdb

UNINITIALIZED = 0xFE
UNREADABLE = 0xA5
LONGEST_ARRAY = 8
MACHINE = gdb.selected_inferior().architecture()
IS_AVR = MACHINE.name().startswith("avr")
# QEMU stops at an instruction that one of these of AVR's skips.
SKIPS = ("sbrc", "sbrs", "sbic", "sbis", "cpse")
# Nothing in these says how far into them a function has jumped.
WITHOUT_CALLER = ("__prologue_saves__", "__epilogue_restores__")


def run(command):
    return gdb.execute(command, to_string=True)


run("set suppress-cli-notifications on")
run("set confirm off")


def finish(problems, summary):
    print("\n".join(problems[:10] + [summary]))
    # QEMU may be gone before it has answered.
    with contextlib.suppress(gdb.error):
        run("kill")
    gdb.execute("quit %d" % bool(problems))


def add_leaves(out, path, value):
    """Adds each scalar in a value that gdb knows. Of a pointer only what it points into is the same everywhere."""
    ty = value.type.strip_typedefs()
    if ty.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
        for field in ty.fields()[: 1 if ty.code == gdb.TYPE_CODE_UNION else None]:
            add_leaves(out, "%s.%s" % (path, field.name), value[field])
    elif ty.code == gdb.TYPE_CODE_ARRAY:
        for index in range(min(ty.range()[1] + 1, LONGEST_ARRAY)):
            add_leaves(out, "%s[%d]" % (path, index), value[index])
    elif not value.is_optimized_out:
        number = float(value) if ty.code == gdb.TYPE_CODE_FLT else int(value)
        if isinstance(number, int) and number % 256**ty.sizeof == int.from_bytes([UNINITIALIZED] * ty.sizeof, "big"):
            out[path] = "uninitialized"
        elif ty.code == gdb.TYPE_CODE_PTR and number:
            symbol = re.match(r"(g_\w+)( \+ \d+)? in", run("info symbol %d" % number))
            out[path] = symbol.group(0) if symbol else "not null"
        else:
            out[path] = number


def describe(frame):
    line, block, values = frame.find_sal().line, frame.block(), {}
    while True:
        for symbol in block:
            if symbol.is_argument or symbol.is_variable and symbol.line < line and symbol.needs_frame:
                value = symbol.value(frame)
                try:
                    if value.is_lazy and value.type.sizeof < 256:
                        value.fetch_lazy()
                except gdb.MemoryError:
                    value = gdb.Value(bytes([UNREADABLE] * value.type.sizeof), value.type)
                add_leaves(values, "%s@%d" % (symbol.name, symbol.line), value)
        if block.function:
            return [block.function.name, line, values]
        block = block.superblock


def may_be_skipped(address):
    return IS_AVR and MACHINE.disassemble(address - 2)[0]["asm"].startswith(SKIPS)


def stops(last_function, depth, limit, flag):
    """Gives the address and the innermost frames at each row with `flag`, outside headers, until `last_function`."""
    table = subprocess.check_output(["llvm-dwarfdump-19", "--debug-line", gdb.current_progspace().filename], text=True)
    run("set breakpoint always-inserted on")
    run("break " + last_function)
    for address in set(re.findall(r"^(0x\w{16}) (?!.*end_sequence).*" + flag, table, re.MULTILINE)):
        source = gdb.find_pc_line(int(address, 16)).symtab
        if source and source.filename.endswith(".c") and not may_be_skipped(int(address, 16)):
            # At an internal breakpoint, gdb would hide an inlined call that starts there.
            run("python gdb.Breakpoint(%r).silent = True" % ("*" + address))
    for _ in range(limit):
        run("continue")
        frame, frames = gdb.newest_frame(), []
        address = frame.pc()
        if frame.name() == last_function:
            return
        while frame and frame.function() and len(frames) < depth:
            frames.append(describe(frame))
            frame = frame.older()
        yield address, frames


def avr_gcc_knows(path):
    """It has no pattern for elements that are not set, and gdb misplaces its arguments on the stack."""
    name = path.split("@")[0]
    return "[" not in path and not (name.startswith("p_") and re.search("fbreg|frame base", run("info address " + name)))


def record(path, last_function, depth, limit=100000):
    notes = []
    for _, frames in stops(last_function, depth, limit, ""):
        if IS_AVR and frames:
            frames[0][2] = {path: value for path, value in frames[0][2].items() if avr_gcc_knows(path)}
        notes.append(frames)
    with open(path, "w") as file:
        json.dump({"is_whole": len(notes) < limit, "notes": notes}, file)
    finish([], "%d notes" % len(notes))


def differences(shown, noted):
    wrong = (name for name, value in shown.items() if noted.get(name, value) not in (value, "uninitialized"))
    return ["%s is %s, not %s" % (name, noted[name], shown[name]) for name in wrong]


def is_part(frames, note):
    """A tail call leaves out a frame."""
    (function, line, values), callers = frames[0], iter(note[1:])
    if note[0][:2] != [function, line] or differences(values, note[0][2]):
        return False
    for function, _, values in frames[1:]:
        caller = next((caller for caller in callers if caller[0] == function), None)
        if caller and differences(values, caller[2]):
            return False
    return True


def compare(path, last_function, depth, least_values, limit=100000):
    with open(path) as file:
        recorded = json.load(file)
    notes, position, problems, count = recorded["notes"], 0, [], 0
    for address, frames in stops(last_function, depth, limit, "is_stmt"):
        if not frames:
            continue
        function, line, _ = frames[0]
        is_heading = line == gdb.newest_frame().function().line
        found = next((index for index in range(position, len(notes)) if is_part(frames, notes[index])), None)
        if is_heading and found is None:
            continue
        if found is not None:
            position = position if is_heading else found
            count += len(frames[0][2].keys() & notes[found][0][2].keys())
            continue
        if not recorded["is_whole"] and position > len(notes) * 3 // 4:
            break
        near = next((note for note in notes[position:] if note[0][:2] == [function, line]), None)
        wrong = near and [differences(shown[2], noted[2]) for shown, noted in zip(frames, near)]
        problems.append("at %#x, %s:%d, %s" % (address, function, line, wrong or "the program does not come"))
    if count < least_values:
        problems.append("fewer than %d values were shown" % least_values)
    finish(problems, "%d values agree" % count)


def unwind(function, registers, least_steps):
    run("break *" + function)
    run("continue")

    def caller():
        frame = gdb.newest_frame()
        while frame and frame.name() != "main":
            frame = frame.older()
        return frame and [frame.pc()] + [str(frame.read_register(name)) for name in registers]

    expected, problems, steps, seen = caller(), [], 0, set()
    while (frame := gdb.newest_frame()).pc() != expected[0]:
        place = frame.pc(), int(frame.read_register("sp"))
        if place not in seen and frame.name() not in WITHOUT_CALLER and (found := caller()) != expected:
            problems.append("%s finds %s, not %s" % (run("x/i $pc").strip(), found, expected))
        seen.add(place)
        run("stepi")
        steps += 1
    if steps < least_steps:
        problems.append("the call has fewer than %d instructions" % least_steps)
    finish(problems, "%d instructions unwind" % steps)


def backtrace(expected):
    """Stops some way into the first of these functions, whose names may be cut short."""
    run("break " + expected[0])
    run("continue")
    run("stepi 20")
    frame, names = gdb.newest_frame(), []
    while frame and len(names) < len(expected):
        names.append(frame.name() or "??")
        frame = frame.older()
    is_right = len(names) == len(expected) and all(map(str.startswith, names, expected))
    finish([] if is_right else ["the frames are not %s" % expected], " ".join(names))
