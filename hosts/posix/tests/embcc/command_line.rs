//! Files, links, devices and threads: what the in-memory tests of the driver cannot show.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

use crate::folder::Folder;

const EMBCC: &str = env!("CARGO_BIN_EXE_embcc");
const MAIN: &str = "int main(void) { return 0; }\n";

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn a_program_of_every_kind_of_input_runs() {
    let folder = Folder::new(
        "runs",
        &[
            (
                "my main é.c",
                "#include <stdio.h>\nint one(void), two(void), three(void);\n\
                         int main(void) { printf(\"%d %d %d\\n\", one(), two(), three()); }",
            ),
            ("one.S", "#define ONE 1\n.globl one\none: movl $ONE, %eax\nret\n"),
            ("two.c", "int two(void) { return 2; }"),
        ],
    );
    let script = "embcc -O2 -c two.c; embar rcs libtwo.a two.o
                  echo 'int three(void) { return 3; }' | embcc 'my main é.c' one.S - -L. -ltwo; ./a.out";
    assert_eq!(folder.output(script), "1 2 3\n");
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn a_programs_definition_replaces_the_librarys() {
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint rand(void) { return 4; }\n\
                  int main(void) { srand(1); printf(\"%d\\n\", rand()); }";
    assert_eq!(Folder::new("replaces", &[("a.c", source)]).output("embcc a.c; ./a.out"), "4\n");
}

#[test]
fn threads_change_neither_the_program_nor_the_order_of_diagnostics() {
    let folder = Folder::new("threads", &[("main.c", MAIN)]);
    for index in 0..8 {
        let functions: String = (0..(8 - index) * 40)
            .map(|n| format!("int f{index}_{n}(int x) {{ return x * {n}; }}\n"))
            .collect();
        fs::write(folder.0.join(format!("{index}.c")), functions + "#warning here\n").unwrap();
    }
    let [serial, parallel] =
        ["1", "4"].map(|jobs| folder.shell(&format!("embcc -O2 -j{jobs} *.c; cksum a.out")));
    assert_eq!((serial.0, serial.2.matches("[-Wcpp]").count()), (0, 8));
    assert_eq!(serial, parallel);
}

#[test]
fn inputs_are_known_through_links() {
    let folder = Folder::new("links", &[("a.c", "#include \"a.h\"\n"), ("a.h", MAIN)]);
    folder.output("ln -s a.c soft; ln a.h hard; ln -s . here");
    for output in ["soft", "hard", "here/a.c", "\"$PWD/a.h\""] {
        folder.fails_with(&format!("embcc -c a.c -o {output}"), "would overwrite the input");
    }
    folder.fails_with("embcc -c a.c -MD -MF here/a.o", "two outputs of this command");
}

#[test]
fn an_output_that_is_a_link_stays_one() {
    let folder = Folder::new("linked_output", &[("a.c", "text\n")]);
    symlink("real", folder.0.join("link")).unwrap();
    assert_eq!(folder.output("embcc -E -P a.c -o link; test -L link; cat real"), "text\n");
}

#[test]
fn devices_are_written_in_place() {
    let folder = Folder::new("devices", &[("a.c", "int a;\n")]);
    let script = "embcc -c a.c -MD -MF /dev/null -o /dev/null; test -c /dev/null
                  { echo first; embcc -E -P a.c -o /dev/stdout; echo last; } > log; cat log";
    assert_eq!(folder.output(script), "first\nint a;\nlast\n");
}

#[test]
fn a_fixed_source_keeps_its_permissions() {
    let folder = Folder::new("fix-mode", &[("a.c", "int f(void) { return 1 }")]);
    assert_eq!(folder.output("chmod 640 a.c && embcc --fix a.c 2>/dev/null && stat -c %a a.c"), "640\n");
}

#[test]
fn a_string_in_a_response_file_keeps_its_bytes() {
    let folder = Folder::new(
        "latin-1",
        &[("a.c", r#"_Static_assert(sizeof N == 4); int main(void) { return N[1] != '\xe9'; }"#)],
    );
    fs::write(folder.0.join("words"), b"'-DN=\"a\xe97\"' a.c").unwrap();
    folder.output("embcc run @words");
    fs::write(folder.0.join("words"), b"caf\xe9.c").unwrap();
    folder.fails_with("embcc @words", "UTF-8");
}

#[test]
fn the_umask_decides_the_mode() {
    let folder = Folder::new("umask", &[("a.c", MAIN)]);
    folder.output("umask 027; embcc -c a.c; embcc a.o");
    let mode = |name| fs::metadata(folder.0.join(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("a.o"), mode("a.out")), (0o640, 0o750));
}

#[test]
fn a_failed_write_leaves_nothing() {
    let folder = Folder::new("failed_write", &[("a.c", "char big[99999] = {1};"), ("old.o", "old")]);
    folder.fails_with("embcc -c a.c -MD -MF a.d -o absent/a.o", "cannot write 'absent/a.o': No such file");
    folder.fails_with("embcc -c a.c -o .", "cannot write '.': Is a directory");
    folder.fails_with("ulimit -f 8; embcc -c a.c -o old.o", "cannot write 'old.o': File too large");
    if cfg!(target_os = "linux") {
        folder.fails_with("embcc -c a.c -o /dev/full", "No space left on device");
        folder.fails_with("embcc -E a.c -MD > /dev/full", "cannot write to standard output: No space left");
    }
}

#[test]
fn a_closed_pipe_is_an_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    // The input is larger than a pipe's buffer, in case another test's child holds the reading end for a moment.
    let folder = Folder::new("pipe", &[("a.c", &"int a;\n".repeat(50_000))]);
    let mut command = Command::new(EMBCC);
    let output = command
        .args(["-E", "a.c"])
        .current_dir(folder.0)
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stderr.starts_with(b"embcc: error: cannot write to standard output: Broken pipe"));
}

#[test]
fn a_bad_command_line_has_each_tools_status() {
    let tools = [env!("CARGO_BIN_EXE_embld"), env!("CARGO_BIN_EXE_embar"), env!("CARGO_BIN_EXE_embread")];
    for (tool, status) in tools.map(|tool| (tool, 2)).into_iter().chain([(EMBCC, 1)]) {
        assert_eq!(Command::new(tool).output().unwrap().status.code(), Some(status), "{tool}");
        let output = Command::new(tool).arg(OsStr::from_bytes(b"caf\xe9.c")).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{tool}");
        assert!(output.stderr.ends_with(b"error: the argument \"caf\\xE9.c\" is not valid UTF-8\n"));
    }
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn run_starts_a_program_and_leaves_nothing_behind() {
    let echo = "int puts(const char *); int main(int count, char **words) { puts(words[1]); return count; }";
    let folder = Folder::new("run", &[("echo.c", echo), ("trap.c", "int main(void) { __builtin_trap(); }")]);
    assert_eq!(
        folder.output("TMPDIR=. embcc run -O1 echo.c -- -c x || echo $?; ls -A"),
        "-c\n3\necho.c\ntrap.c\n"
    );
    let (status, _, errors) = folder.shell("ulimit -c 0; embcc run trap.c");
    assert!(status == 132 && errors.contains("SIGILL"), "{status}: {errors}");
    folder.fails_with("embcc run -c echo.c", "'run' needs a whole program");
    folder.fails_with("embcc run --target=x86_64-elf echo.c", "name a board with --board");
    assert_eq!(folder.output("embcc echo.c -o echo.bin; ./echo.bin hosted || :"), "hosted\n");
}

#[test]
fn a_second_thread_sees_each_function_with_the_declarations_of_its_time() {
    let part = |n: usize| {
        format!(
            r#"extern int late{n}; void ahead{n}(void); __asm__(".set mark{n}, {n}");
            int f{n}(int *p) {{ static void *jump = &&end; ahead{n}(); goto *jump; end: return p[late{n}] + *"s{n}"; }}
            extern int late{n} __attribute__((weak)); __attribute__((section(".s{n}"))) void ahead{n}(void) {{}}
            "#
        )
    };
    let folder = Folder::new("second-thread", &[("large.c", &(0..1500).map(part).collect::<String>())]);
    folder.output("embcc -c -g -j1 large.c -o one.o && embcc -c -g -j2 large.c -o two.o && cmp one.o two.o");
}
