//! Whatever happens to a command, or beside it, no file is left wrong or half written.

use std::fs;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use crate::folder::Folder;

const HELLO: &str = "#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n";

/// Starts a command that will stop at the named pipe `pipe`, and returns once it has made a file ending in `suffix`.
fn start_until_it_makes(suffix: &str, folder: &Folder, command: &str) -> Child {
    let mut shell = Command::new("env");
    // Whatever runs the tests may ignore some signals.
    shell.args(["--default-signal", "sh", "-c", command, env!("CARGO_BIN_EXE_embcc")]);
    let mut child = shell.current_dir(&folder.0).process_group(0).spawn().unwrap();
    let start = Instant::now();
    while !folder.output("ls -A").contains(&format!("{suffix}\n")) {
        if child.try_wait().unwrap().is_some() || start.elapsed() > Duration::from_secs(120) {
            child.kill().unwrap();
            panic!("`{command}` made no {suffix} file");
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    child
}

/// Has staged `a.d`, and waits to write `a.o`.
const HALF_WAY: &str = "exec \"$0\" -c a.c -MD -MT a.o -MF a.d -o pipe";

fn with_old_outputs(name: &str) -> Folder {
    let folder = Folder::new(name, &[("a.c", HELLO), ("a.d", "old")]);
    folder.output("mkfifo pipe");
    folder
}

#[test]
fn a_signal_between_two_outputs_leaves_the_old_ones_and_nothing_else() {
    let folder = with_old_outputs("signals");
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        let mut child = start_until_it_makes(".tmp", &folder, HALF_WAY);
        folder.output(&format!("kill -{signal} {}", child.id()));
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(folder.output("ls -A; cat a.d"), "a.c\na.d\npipe\nold");
    }
}

#[test]
fn a_signal_that_was_ignored_stays_so() {
    let folder = with_old_outputs("ignored");
    let mut child = start_until_it_makes(".tmp", &folder, &format!("trap '' HUP; {HALF_WAY}"));
    folder.output(&format!("kill -HUP {}; timeout 60 cat pipe >/dev/null", child.id()));
    assert!(child.wait().unwrap().success());
    assert_eq!(folder.output("cat a.d"), "a.o: a.c\n");
}

#[test]
fn what_a_killed_command_leaves_is_harmless() {
    let folder = with_old_outputs("killed");
    let mut child = start_until_it_makes(".tmp", &folder, HALF_WAY);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(folder.output("cat a.d"), "old");
    // A later process may even get the same number.
    let again = "sh -c 'cp .embcc-*.tmp .embcc-$$-0.tmp; exec embcc -c a.c -MD'; cat a.d; embcc run a.o";
    assert_eq!(folder.output(again), "a.o: a.c\nhello\n");
}

#[test]
fn an_interrupted_update_of_an_archive_does_not_hold_up_the_next() {
    for (signal, left) in [(libc::SIGTERM, ""), (libc::SIGKILL, ".lib.a.embcc-lock\n")] {
        let folder = with_old_outputs("interrupted-archive");
        folder.output("embar rc lib.a a.c");
        let mut child = start_until_it_makes("lock", &folder, "exec \"$0\" ar r lib.a pipe");
        folder.output(&format!("kill -{signal} {}", child.id()));
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(folder.output("ls -A"), format!("{left}a.c\na.d\nlib.a\npipe\n"));
        let next = folder.output("timeout 60 embar r lib.a a.d; embar t lib.a; ls -A");
        assert_eq!(next, "a.c\na.d\na.c\na.d\nlib.a\npipe\n");
    }
}

#[test]
fn updates_of_one_archive_at_once_all_count() {
    let folder = with_old_outputs("archive");
    let mut first = start_until_it_makes("lock", &folder, "exec \"$0\" ar r lib.a pipe");
    // The first has read the archive, and will write it only after the others have started.
    let members = folder.output(
        "ln -s lib.a link.a
         for n in 1 2 3 4; do echo $n >$n; embar r lib.a $n & echo $n >-$n; embar q link.a ./-$n & done
         sleep 0.2; echo late >pipe; wait; embar t lib.a | sort | xargs",
    );
    assert!(first.wait().unwrap().success());
    assert_eq!(members, "-1 -2 -3 -4 1 2 3 4 pipe\n");
    assert_eq!(folder.output("ls -Ad .[!.]* 2>/dev/null || :"), "");
}

#[test]
fn a_reader_only_ever_sees_the_whole_output_of_one_build() {
    let folder = Folder::new("same-output", &[("a.c", "char large[4000000] = {[3999999] = MARK};")]);
    folder.output("embcc -c -DMARK=1 a.c -o one.o; embcc -c -DMARK=2 a.c -o two.o; cp one.o a.o");
    let whole = ["one.o", "two.o"].map(|name| fs::read(folder.0.join(name)).unwrap());
    std::thread::scope(|scope| {
        let build = |mark| format!("for n in 1 2 3 4; do embcc -c -MD -DMARK={mark} a.c; done");
        let builds = [1, 2, 1].map(build).map(|script| {
            scope.spawn({
                let folder = &folder;
                move || folder.output(&script)
            })
        });
        while !builds.iter().all(|build| build.is_finished()) {
            assert!(whole.contains(&fs::read(folder.0.join("a.o")).unwrap()));
        }
    });
    assert_eq!(folder.output("ls -A | xargs; cat a.d"), "a.c a.d a.o one.o two.o\na.o: a.c\n");
}

#[test]
fn a_program_that_is_edited_in_place_keeps_its_permissions() {
    let modes = Folder::new("permissions", &[("a.c", "int main(void) {}")]).output(
        "umask 022; embcc a.c
         for mode in 700 644 4750; do chmod $mode a.out; embcc strip a.out; stat -c %a a.out; done
         chmod 600 a.out; embcc objcopy -g a.out; stat -c %a a.out; embcc a.c; stat -c %a a.out",
    );
    assert_eq!(modes, "700\n644\n750\n600\n755\n");
}

/// Root can write in a read-only folder, so this also looks for what was written, and tries a home that cannot exist.
#[test]
fn nothing_is_kept_in_the_home_or_anywhere_else() {
    let folder = Folder::new("home", &[("a.c", HELLO)]);
    folder.output("mkdir -m 555 home; embcc a.c -o expected");
    for home in ["$PWD/home", "/dev/null/home"] {
        let listing = folder.output(&format!(
            "export HOME={home} XDG_CACHE_HOME={home} XDG_CONFIG_HOME={home} XDG_DATA_HOME={home} TMPDIR={home}
             embcc a.c; cmp a.out expected; embcc --board=microbit -Os -flto a.c -o a.hex
             find . -mindepth 1 | sort | xargs"
        ));
        assert_eq!(listing, "./a.c ./a.hex ./a.out ./expected ./home\n");
    }
    folder.fails_with("TMPDIR=/dev/null/home embcc run a.c", "cannot write the program in '/dev/null/home'");
}

/// These are the only files that a command finds from an earlier one and may leave as they are.
#[test]
fn a_damaged_sysroot_and_damaged_links_are_mended() {
    Folder::new("damaged", &[]).output(
        "for folder in good damaged; do embcc sysroot -E $folder; embcc install-links $folder avr; done
         cd damaged; : >include/stdio.h; rm include/math.h; sed -i s/int/inx/ include/stdlib.h; : >embcc.cmake
         ln -sf /gone/embcc avr-gcc
         embcc sysroot -E . & embcc sysroot -E . & embcc install-links . avr & embcc install-links . avr; wait
         diff -r --no-dereference . ../good >&2",
    );
}

#[test]
fn a_program_that_is_run_may_handle_an_interrupt() {
    let source = "#include <signal.h>\n#include <stdio.h>\n#include <unistd.h>\n\
        int main(void) { signal(SIGINT, SIG_IGN); sleep(1); kill(0, SIGINT); sleep(1); puts(\"saved\"); }";
    let folder = Folder::new("run-interrupted", &[("a.c", source)]);
    assert_eq!(folder.output("setsid -w env --default-signal embcc run a.c"), "saved\n");
}
