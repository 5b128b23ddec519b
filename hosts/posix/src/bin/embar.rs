//! The archiver.

fn main() -> std::process::ExitCode {
    embcc::main("embar", 2, embcc_driver::tools::embar)
}
