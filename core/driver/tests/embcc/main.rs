//! `embcc` and the library interface, run on a [`MemoryHost`].

mod advice;
mod arguments;
mod code_passes;
mod diagnostics;
mod extensions;
mod gnu_spellings;
mod inspect;
mod make_rules;
mod nasm;
mod outputs;
mod pipeline;
mod platforms;
mod records;
mod remarks;
mod reports;
mod saved_files;
mod size;
mod toolchain;
mod warnings;

use embcc_base::StandardStream;
use embcc_driver::{Host, MemoryHost, Target, tools};

fn linux() -> &'static Target {
    Target::named("x86_64-linux-gnu").unwrap()
}

fn host(files: &[(&str, &str)]) -> MemoryHost {
    files.iter().fold(MemoryHost::new(), |host, (path, text)| host.with_file(path, text))
}

fn file(host: &MemoryHost, path: &str) -> String {
    String::from_utf8(host.read_file(path).unwrap()).unwrap()
}

fn contains(host: &MemoryHost, path: &str, wanted: &str) -> bool {
    host.read_file(path).unwrap().windows(wanted.len()).any(|window| window == wanted.as_bytes())
}

/// Runs a command whose words are separated by spaces, and returns its status, its output and its diagnostics.
fn embcc(host: &MemoryHost, line: &str) -> (u8, String, String) {
    let status = tools::embcc(host, line.split_whitespace().map(String::from).collect(), linux());
    let text = |stream| String::from_utf8(host.take_output(stream)).unwrap();
    (status, text(StandardStream::Output), text(StandardStream::Error))
}

/// The output of a command that must succeed in silence.
#[track_caller]
fn output(host: &MemoryHost, line: &str) -> String {
    let (status, output, errors) = embcc(host, line);
    assert_eq!((status, errors.as_str()), (0, ""), "{line}");
    output
}

/// The diagnostics of a command that must fail and leave every file as it was.
#[track_caller]
fn failure(host: &MemoryHost, line: &str) -> String {
    let files = || -> Vec<_> { host.paths().into_iter().map(|path| (host.read_file(&path), path)).collect() };
    let before = files();
    let (status, output, errors) = embcc(host, line);
    assert_eq!((status, output.as_str()), (1, ""), "{line}");
    assert!(files() == before, "{line} changed a file");
    errors
}

/// The tokens that a command's preprocessor gives, separated by single spaces.
#[track_caller]
fn tokens(host: &MemoryHost, line: &str) -> String {
    output(host, &format!("-E -P {line}")).split_whitespace().collect::<Vec<_>>().join(" ")
}
