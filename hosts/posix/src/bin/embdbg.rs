//! The namer of addresses.

#[global_allocator]
static ALLOCATOR: embcc::ExitWhenFull = embcc::ExitWhenFull;

fn main() -> std::process::ExitCode {
    embcc::main("embdbg", 2, embcc_driver::tools::embdbg)
}
