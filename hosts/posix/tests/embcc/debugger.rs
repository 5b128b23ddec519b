//! `-g`, as gdb and LLVM's verifier see it, on this machine and on boards.

use embcc_driver::Board;

use crate::folder::Folder;

const PROGRAM: &str = r#"typedef unsigned char byte;
enum colour { RED, GREEN = 5 };
struct shape { int sides[3]; byte flags : 3, more : 4; enum colour colour; const char *name; struct shape *next; };
struct shape square = { { 1, 2, 3 }, 5, 9, GREEN, "square", &square };

static inline __attribute__((always_inline)) void touch(volatile int *place) {
    *place = 1;
}

__attribute__((noinline)) long measure(struct shape shape,
                                       double scale) {
    static int calls = 7;
    long total = calls++;
    for (int i = 0; i < 3; i++) {
        long total = shape.sides[i] * scale;
        touch(&shape.sides[i]);
        calls += total;
    }
    return total;
}

int main(void) {
    char text[40] = "hello";
    return measure(square, 2.5) - 7 + text[9];
}
"#;

/// Defines a command that prints what a program's tables say, and not how they are encoded.
const DESCRIBE: &str = r"describe() {
    llvm-dwarfdump-19 --debug-info $1 | sed -E '1,/DW_TAG_.*_type/d; s/^0x[0-9a-f]+: +//; s/(indexed|_type|_origin|\(0x.{8}:?\s*$).*//'
    llvm-dwarfdump-19 --debug-line $1 | grep '^0x'
    readelf --debug-dump=frames-interp $1 | grep '^0000000000'
}";

/// This machine, then one board for each kind of frame.
const BOARDS: [Option<&str>; 6] =
    [None, Some("microbit"), Some("mps2-an386"), Some("virt-rv32"), Some("virt-rv64"), Some("virt-aarch64")];

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests");

/// Builds a program, runs gdb's commands on it here or in QEMU, and gives what they print without addresses.
fn debug(folder: &Folder, board: Option<&str>, arguments: &str, commands: &[&str]) -> String {
    let (target, start) = match board.map(|name| Board::named(name).unwrap()) {
        None => (String::new(), "starti".into()),
        Some(board) => {
            let (emulator, options) =
                (board.core.family.emulator, board.core.family.emulator_options.join(" "));
            let machine =
                format!("-machine {} {options} -nodefaults -nic none -display none", board.emulated_as);
            (
                format!("--board={}", board.name),
                format!("target remote | exec {emulator} {machine} -S -gdb stdio -kernel shape"),
            )
        }
    };
    let commands: String = commands.iter().map(|command| format!(" -ex '{command}'")).collect();
    folder.output(&format!(
        "embcc {target} -g {arguments} -o shape
         llvm-dwarfdump-19 --verify --quiet shape
         timeout 100 gdb-multiarch -nx -batch -ex '{start}' {commands} -ex kill shape 2>&1 |
             sed -E 's/0x[0-9a-f]+( in)? ?//g'"
    ))
}

#[track_caller]
fn assert_prints(output: &str, lines: &[&str]) {
    let mut printed = output.lines();
    for line in lines {
        assert!(printed.any(|printed| printed.contains(line)), "no '{line}' in its place in:\n{output}");
    }
}

#[test]
fn unoptimized_code_can_be_stepped_and_its_variables_printed() {
    let commands = [
        "break measure",
        "continue",
        "print scale",
        "print shape",
        "next",
        "print total",
        "print calls",
        "next",
        "next",
        "print total",
        "print i",
        "step",
        "backtrace",
        "print (byte)257",
        "frame 2",
        "print text",
    ];
    let lines = [
        "13\t    long total = calls++;",
        "$1 = 2.5",
        r#"$2 = {sides = {1, 2, 3}, flags = 5 '\005', more = 9 '\t', colour = GREEN, name = "square", next = <square>}"#,
        "$3 = 7",
        "$4 = 8",
        "16\t        touch(",
        "$5 = 2",
        "$6 = 0",
        "#0  touch (",
        "#1  measure (shape=..., scale=2.5) at ./shape.c:16",
        "#2  main () at ./shape.c:24",
        r"$7 = 1 '\001'",
        r#"$8 = "hello"#,
    ];
    let folder = Folder::new("unoptimized", &[("shape.c", PROGRAM)]);
    for board in BOARDS {
        assert_prints(&debug(&folder, board, "shape.c", &commands), &lines);
    }
}

#[test]
fn inlined_calls_have_frames() {
    let folder = Folder::new("optimized", &[("shape.c", PROGRAM)]);
    let commands = ["break 7", "continue", "backtrace", "print square.colour"];
    let lines = ["#0  touch (", "at ./shape.c:16", "#2  main () at ./shape.c:24", "$1 = GREEN"];
    assert_prints(&debug(&folder, None, "-O2 shape.c", &commands), &lines);
}

#[test]
fn each_version_and_level_describes_what_it_should() {
    let folder = Folder::new("kinds", &[]);
    let commands = [
        "break compare",
        "continue",
        "backtrace",
        "frame function main",
        "info locals",
        "whatis by",
        "whatis counted",
        "print both",
        "print longest",
        "print TWICE(LIMIT)",
    ];
    let run = |options| debug(&folder, None, &format!("{options} {TESTS}/debugger/kinds.c"), &commands);
    let lines = [
        "qsort ()",
        "row = {3, 2, 1}",
        "grid = {{3, 2, 1}, {3, 2, 1}}",
        r"aligned = {{whole = 9, part = 9 '\t'}, flag = true}",
        "type = order",
        "type = const volatile _Atomic unsigned int",
        "= 1.5 + 0i",
        "= 2.5",
        "= 14",
    ];
    assert_prints(&run("-g3"), &lines);
    assert_prints(&run("-g3 -gdwarf-4"), &lines);
    assert_prints(&run("-g1"), &["main () at", "No locals."]);
}

#[test]
fn backtraces_pass_through_interrupt_handlers() {
    let folder = Folder::new("interrupts", &[]);
    for (board, handler) in
        [("microbit", "SysTick_Handler"), ("virt-rv32", "Trap_Handler"), ("virt-aarch64", "IRQ_Handler")]
    {
        let commands = [&format!("break {handler}"), "continue", "backtrace"];
        let output = debug(&folder, Some(board), &format!("{TESTS}/firmware/interrupts.c"), &commands);
        assert_prints(&output, &[&format!("#0  {handler} () at"), "  main () at"]);
    }
}

#[test]
fn the_linker_keeps_what_is_said_of_the_code_that_it_keeps() {
    let first = "int unused(int value) { return value * 77; }
        int last(int), alike(int);
        __attribute__((noinline)) int same(int value) { return last(value) * 3; }
        int main(void) { return same(4) + alike(5); }";
    let second = "int last(int);
        __attribute__((noinline)) int alike(int value) { return last(value) * 3; }";
    let last = "#define FRAME 16
        .globl last
        .type last, %function
        last: .cfi_startproc
        addi sp, sp, -FRAME
        .cfi_adjust_cfa_offset FRAME
        addi sp, sp, FRAME
        .cfi_adjust_cfa_offset -FRAME
        ret
        .cfi_endproc
        .size last, . - last";
    let folder = Folder::new("linked", &[("first.c", first), ("second.c", second), ("last.S", last)]);
    let commands = ["break last.S:7", "continue", "backtrace", "info line unused"];
    let lines = ["#0  last () at ./last.S:7", "#1  same (", "#2  main () at ./first.c:4"];
    for options in ["-Os -ffunction-sections", "-O2 -flto"] {
        let output = debug(
            &folder,
            Some("virt-rv32"),
            &format!("{options} -Wl,--gc-sections first.c second.c last.S"),
            &commands,
        );
        assert_prints(&output, &lines);
        assert!(!output.contains("starts at address"), "{output}");
    }
}

#[test]
fn other_compilers_assembly_keeps_its_information() {
    let folder = Folder::new("foreign", &[("shape.c", PROGRAM)]);
    for compiler in ["gcc", "clang-19 -fno-addrsig"] {
        folder.output(&format!("{compiler} -O2 -g -S shape.c"));
        let output = debug(&folder, None, "shape.s", &["break measure", "continue", "backtrace"]);
        assert_prints(&output, &["2.5) at shape.c:", "#1  main () at shape.c:24"]);
    }
}

#[test]
fn glibc_unwinds_our_code_without_debug_information() {
    let source = "int backtrace(void **, int);
        int deep(int count) { void *all[64]; volatile int found = count ? deep(count - 1) : backtrace(all, 64); return found; }
        int main(void) { return deep(10) - deep(0) - 10; }";
    Folder::new("glibc", &[("deep.c", source)]).output("embcc -O2 -fPIE -c deep.c; gcc deep.o; ./a.out");
}

#[test]
fn an_embx_image_gets_an_elf_file_beside_it() {
    let output = Folder::new("embx", &[("shape.c", PROGRAM)]).output(
        "embcc --target=x86_64-emblink shape.c -o plain.embx
         embcc --target=x86_64-emblink -g shape.c -o shape.embx
         cmp plain.embx shape.embx
         test ! -e plain.embx.elf
         embdbg symbolize shape.embx $(nm shape.embx.elf | sed -n 's/ T measure//p')",
    );
    assert!(output.contains("shape.c:10"), "{output}");
}

#[test]
fn debug_information_changes_no_code_and_survives_assembly_text() {
    let folder = Folder::new("same", &[("shape.c", PROGRAM)]);
    for level in ["-O0", "-O2", "-Os"] {
        folder.output(&format!(
            "embcc {level} -s shape.c -o plain
             embcc {level} -s -g shape.c -o described
             cmp plain described
             embcc {level} -g shape.c -o direct
             embcc {level} -g -S shape.c
             embcc {level} -g shape.s -o assembled
             as shape.s -o gnu.o
             embcc {level} -g gnu.o -o gnu
             {DESCRIBE}
             describe direct > direct.text
             describe assembled | diff direct.text -
             describe gnu | diff direct.text -"
        ));
    }
}

#[test]
fn paths_are_mapped_and_the_current_directory_stays_out() {
    let folder = Folder::new("paths", &[("shape.c", PROGRAM)]);
    let dump = folder.output("embcc -g -c -fdebug-prefix-map=$PWD=/source $PWD/shape.c; readelf -w shape.o");
    assert!(dump.contains("/source/shape.c") && !dump.contains(folder.0.to_str().unwrap()), "{dump}");
}
