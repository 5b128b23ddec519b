//! The assembler for NASM's syntax.

#[global_allocator]
static ALLOCATOR: embcc::ExitWhenFull = embcc::ExitWhenFull;

fn main() -> std::process::ExitCode {
    embcc::main("embas", 2, embcc_driver::tools::embas)
}
