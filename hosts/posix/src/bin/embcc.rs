//! The compiler driver.

#[global_allocator]
static ALLOCATOR: embcc::ExitWhenFull = embcc::ExitWhenFull;

fn main() -> std::process::ExitCode {
    embcc::main("embcc", 1, |host, words| embcc_driver::tools::embcc(host, words, embcc::default_target()))
}
