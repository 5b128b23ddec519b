//! The linker.

#[global_allocator]
static ALLOCATOR: embcc::ExitWhenFull = embcc::ExitWhenFull;

fn main() -> std::process::ExitCode {
    embcc::main("embld", 2, embcc_driver::tools::embld)
}
