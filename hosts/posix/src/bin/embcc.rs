//! The compiler driver, and through links to it, every other tool.

use std::path::PathBuf;

use embcc_driver::tools;

#[global_allocator]
static ALLOCATOR: embcc::ExitWhenFull = embcc::ExitWhenFull;

fn main() -> std::process::ExitCode {
    let path = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    embcc::main("embcc", 1, |host, words| {
        let mut words = tools::words_under_name(&name, words);
        match words.first().map(String::as_str) {
            Some("run") => embcc::run(host, words.split_off(1)),
            Some("install-links") => embcc::install_links(&words[1..]),
            _ => tools::embcc(host, words, embcc::default_target()),
        }
    })
}
