//! The EMBX checker.

#[global_allocator]
static ALLOCATOR: embcc::ExitWhenFull = embcc::ExitWhenFull;

fn main() -> std::process::ExitCode {
    embcc::main("embread", 2, embcc_driver::tools::embread)
}
