//! The maker of flash images.

#[global_allocator]
static ALLOCATOR: embcc::ExitWhenFull = embcc::ExitWhenFull;

fn main() -> std::process::ExitCode {
    embcc::main("embpack", 2, embcc_driver::tools::embpack)
}
