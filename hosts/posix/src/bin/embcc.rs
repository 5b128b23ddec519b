//! The compiler driver.

#[global_allocator]
static ALLOCATOR: embcc::ExitWhenFull = embcc::ExitWhenFull;

fn main() -> std::process::ExitCode {
    embcc::main("embcc", 1, |host, mut words| match words.first().map(String::as_str) {
        Some("run") => embcc::run(host, words.split_off(1)),
        _ => embcc_driver::tools::embcc(host, words, embcc::default_target()),
    })
}
