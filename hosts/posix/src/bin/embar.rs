//! The archiver.

#[global_allocator]
static ALLOCATOR: embcc::ExitWhenFull = embcc::ExitWhenFull;

fn main() -> std::process::ExitCode {
    embcc::main("embar", 2, embcc_driver::tools::embar)
}
