//! The EMBX checker.

fn main() -> std::process::ExitCode {
    embcc::main("embread", 2, embcc_driver::tools::embread)
}
