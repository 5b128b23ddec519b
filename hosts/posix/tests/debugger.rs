//! `-g`, as gdb and LLVM's verifier see it, on this machine and on boards.

#[expect(dead_code, reason = "no command here fails")]
mod folder;

use embcc_driver::Board;
use folder::Folder;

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
const BOARDS: [Option<&str>; 5] =
    [None, Some("microbit"), Some("mps2-an386"), Some("virt-rv32"), Some("virt-rv64")];

/// Runs gdb's commands on the program, here or in QEMU, and gives what they print without addresses.
fn debug(name: &str, board: Option<&str>, level: &str, commands: &[&str]) -> String {
    let folder = Folder::new(name, &[("shape.c", PROGRAM)]);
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
        "embcc {target} {level} -g shape.c -o shape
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
    for board in BOARDS {
        assert_prints(&debug("unoptimized", board, "-O0", &commands), &lines);
    }
}

#[test]
fn optimized_code_has_lines_frames_and_static_objects() {
    for board in BOARDS {
        let output =
            debug("optimized", board, "-O2", &["break 7", "continue", "backtrace", "print square.colour"]);
        assert_prints(
            &output,
            &["#0  touch (", "at ./shape.c:16", "#2  main () at ./shape.c:24", "$1 = GREEN"],
        );
    }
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
