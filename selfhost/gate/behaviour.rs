//! What every host must do besides making the right bytes: keep the user's files safe, fail in one line, and tell
//! the time.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};

use super::hosts::{Host, Hosts, System};
use crate::process::{Invocation, Shell};
use crate::runner::Case;
use crate::{dist, folders};

type Check = fn(&Host, &mut Shell) -> Result<()>;

const CHECKS: &[(&str, Check)] = &[
    ("out-of-memory", out_of_memory),
    ("out-of-disk", out_of_disk),
    ("inputs-are-safe", inputs_are_safe),
    ("files-and-streams", files_and_streams),
    ("clock", clock),
    ("deep-nesting", deep_nesting),
];

const MAIN: &str = "int main(void) { return 0; }\n";

pub fn cases(hosts: &Arc<Hosts>) -> Vec<Case> {
    let mut cases = vec![Case::new("iso-imports".into(), iso_imports)];
    for &(name, check) in CHECKS {
        for host in hosts.all().cloned() {
            cases.push(Case::new(format!("{name} {}", host.name), move |shell| check(&host, shell)));
        }
    }
    cases
}

/// The command must print one line with `message`, exit with 1, and leave the folder as it was.
fn expect_refusal(shell: &mut Shell, command: Invocation, line: &str, message: &str) -> Result<()> {
    let snapshot = |shell: &Shell| -> Result<Vec<_>> {
        let mut paths = folders::entries(&shell.folder)?;
        paths.retain(|path| !path.ends_with("stdout") && !path.ends_with("stderr"));
        Ok(paths.into_iter().map(|path| (fs::read(&path).ok(), path)).collect())
    };
    let before = snapshot(shell)?;
    let finished = shell.attempt(&command.args(line.split(' ')))?;
    let is_one_line = finished.stderr.lines().count() == 1 && finished.stderr.contains(message);
    ensure!(
        finished.status.code() == Some(1) && is_one_line,
        "expected `{message}`: {}",
        finished.describe()
    );
    ensure!(snapshot(shell)? == before, "the failed command changed its folder");
    Ok(())
}

fn out_of_memory(host: &Host, shell: &mut Shell) -> Result<()> {
    let functions = (0..100_000).map(|n| format!("int f{n}(int *p) {{ return p[{n}] * p[1] + {n}; }}\n"));
    shell.write("large.c", functions.collect::<String>())?;
    shell.write("large.o", "old")?;
    for megabytes in [24, 40, 64] {
        let command = host.with_heap(megabytes).command().args(host.options);
        expect_refusal(shell, command, "-O2 -c large.c", "embcc: error: out of memory")?;
    }
    Ok(())
}

fn out_of_disk(host: &Host, shell: &mut Shell) -> Result<()> {
    shell.write("large.c", "char large[99999] = {1};")?;
    shell.write("large.o", "old")?;
    let (command, message) = (host.command().file_size_limit(4096), "embcc: error: cannot write 'large.o'");
    expect_refusal(shell, command.clone(), "-c large.c -MD", message)?;
    // The outputs that did fit must not replace their old files either.
    shell.write("small.c", MAIN)?;
    ["large.d", "small.d", "small.o"].into_iter().try_for_each(|name| shell.write(name, "old"))?;
    expect_refusal(shell, command, "-c small.c large.c -MD", message)
}

fn inputs_are_safe(host: &Host, shell: &mut Shell) -> Result<()> {
    shell.write("a.c", "#include \"a.h\"\n")?;
    shell.write("a.h", MAIN)?;
    fs::create_dir(shell.folder.join("folder"))?;
    symlink("a.c", shell.folder.join("link.c"))?;
    for line in ["-c a.c -o a.c", "-c a.c -o ./folder/../a.h", "-c link.c -o a.c"] {
        expect_refusal(shell, host.command(), line, "overwrite the input")?;
    }
    let by_absolute_path = host.command().arg(shell.folder.join("a.c"));
    expect_refusal(shell, by_absolute_path, "-c -o a.c", "overwrite the input")?;
    expect_refusal(shell, host.command(), "-c a.c -o folder", "cannot write 'folder': Is a directory")?;
    expect_refusal(shell, host.command(), "-c a.c -o absent/a.o", "cannot write 'absent/a.o': No such file")
}

fn files_and_streams(host: &Host, shell: &mut Shell) -> Result<()> {
    let triple = host.attempt(shell, "--print-target")?.success()?;
    let expected = if host.system == System::EmbLinkOs { "x86_64-emblink\n" } else { "x86_64-linux-gnu\n" };
    shell.expect_output(expected.as_bytes(), &triple)?;

    // Longer than any buffer on its way.
    let text = MAIN.repeat(10_000);
    shell.write("long é.c", &text)?;
    let printed = shell.run(&host.command().args(["-E", "-P", "-"]).input("long é.c"))?;
    shell.expect_output(text.as_bytes(), &printed)?;
    // The second time, the old output has the same bytes as the input.
    for _ in 0..2 {
        shell.run(&host.command().args(["-E", "-P", "long é.c", "-o", "copy.i"]))?;
        shell.expect_output(text.as_bytes(), &folders::read(&shell.folder.join("copy.i"))?)?;
    }

    shell.write("a.c", MAIN)?;
    host.attempt(shell, "-c a.c -o /dev/null")?.success()?;
    host.attempt(shell, "a.c --record=record")?.success()?;
    let verdict = host.attempt(shell, "verify record")?.success()?;
    shell.expect_output(b"record: the bytes match\n", &verdict)?;
    let is_executable = shell.folder.join("a.out").metadata()?.permissions().mode() & 0o100 != 0;
    ensure!(is_executable || !matches!(host.system, System::Posix | System::Node), "a.out is not executable");
    Ok(())
}

fn clock(host: &Host, shell: &mut Shell) -> Result<()> {
    shell.write("a.c", "char date[] = __DATE__;")?;
    let before = UNIX_EPOCH.elapsed()?.as_secs();
    let record = String::from_utf8(host.with_clock().attempt(shell, "-c a.c --record=-")?.success()?)?;
    let date =
        record.lines().find_map(|line| line.strip_prefix("date ")).context("the record has no date")?;
    // A coarse clock may be a tick behind.
    ensure!(
        (before - 1..=UNIX_EPOCH.elapsed()?.as_secs()).contains(&date.parse()?),
        "its clock reads {date}"
    );
    Ok(())
}

/// Every host has stack enough to reach the limits on nesting.
fn deep_nesting(host: &Host, shell: &mut Shell) -> Result<()> {
    let nest = |open: &str, close: &str, depth| format!("{}x{}", open.repeat(depth), close.repeat(depth));
    let source = |depth| {
        let (sum, choice) = (nest("(x + ", ")", depth), nest("f(x ? x : ", ")", depth / 2));
        format!(
            "int f(int x) {{ x = {sum}; x = {choice}; {}; return x; }}",
            nest("while (f(x)) {", ";}", depth / 2)
        )
    };
    shell.write("deep.c", source(120))?;
    host.attempt(shell, "-O2 -c deep.c")?.success()?;
    shell.write("deep.c", source(100_000))?;
    let finished = host.attempt(shell, "-O2 -c deep.c")?;
    ensure!(finished.status.code() == Some(1) && finished.stderr.contains("nest"), finished.describe());
    Ok(())
}

/// What glibc's start-up code calls, and what its headers make of `errno` and the standard streams.
const BEHIND_ISO_NAMES: &[&str] = &["__libc_start_main", "__errno_location", "stdin", "stdout", "stderr"];
const ISO_HEADERS: &[&str] = &["math.h", "signal.h", "stdio.h", "stdlib.h", "string.h", "time.h"];

/// gcc is the referee: in strict ISO C, its headers must declare each function that `embcc-iso` needs.
fn iso_imports(shell: &mut Shell) -> Result<()> {
    let listing = Invocation::new("nm").args(["--dynamic", "--undefined-only", "--without-symbol-versions"]);
    let listing = String::from_utf8(shell.run(&listing.arg(dist::path(dist::ISO)))?)?;
    let imports = Vec::from_iter(listing.lines().filter_map(|line| line.trim().strip_prefix("U ")));
    ensure!(imports.contains(&"fopen"), "nm lists no fopen:\n{listing}");
    let mut source: String = ISO_HEADERS.iter().map(|header| format!("#include <{header}>\n")).collect();
    for name in imports.iter().filter(|name| !BEHIND_ISO_NAMES.contains(name)) {
        ensure!(!name.starts_with("__"), "it imports {name}, which is private to the C library");
        source += &format!("void (*const import_{name})(void) = (void (*)(void)){name};\n");
    }
    shell.write("imports.c", source)?;
    let referee = Invocation::new("gcc").args(["-std=c11", "-pedantic-errors", "-fsyntax-only"]);
    shell.run(&referee.arg("imports.c").arg(folders::repository("hosts/iso/system.c"))).map(drop)
}
