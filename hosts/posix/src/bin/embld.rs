//! The linker.

fn main() -> std::process::ExitCode {
    embcc::main("embld", 2, embcc_driver::tools::embld)
}
