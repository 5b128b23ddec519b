//! The report on flash and RAM.

#[global_allocator]
static ALLOCATOR: embcc::ExitWhenFull = embcc::ExitWhenFull;

fn main() -> std::process::ExitCode {
    embcc::main("embmap", 2, embcc_driver::tools::embmap)
}
