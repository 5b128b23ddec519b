//! The peer for whole images: programs that gcc links with picolibc, for our boards, with a semihosted console.

use std::path::Path;

use crate::compiler::Compiler;
use crate::platform::Platform;
use crate::process::Invocation;

pub const PACKAGES: &[&str] = &["picolibc-arm-none-eabi", "picolibc-riscv64-unknown-elf"];

const MEGABYTE: u32 = 1 << 20;

/// Good for weighing a program. Its start-up code does not stop an emulator.
pub fn gcc(platform: &Platform) -> Compiler {
    platform.bare_gcc().with_options(&["--specs=picolibc.specs", "--oslib=semihost", "-Wl,--gc-sections"])
}

/// Its programs fit the platform's board, and exit.
pub fn gcc_for_emulator(platform: &Platform) -> Compiler {
    let board = platform.board();
    let ram = board.data.as_ref().map_or(board.code.origin + MEGABYTE, |data| data.origin);
    let memory = [
        ("flash", board.code.origin),
        ("flash_size", MEGABYTE),
        ("ram", ram),
        ("ram_size", 4 * MEGABYTE),
        ("stack_size", MEGABYTE / 16),
    ]
    .map(|(name, value)| format!("-Wl,--defsym=__{name}={value:#x}"));
    gcc(platform).with_options(&["--crt0=hosted"]).with_options(&memory.each_ref().map(String::as_str))
}

pub fn emulate(platform: &Platform, image: &Path) -> Invocation {
    let board = platform.board();
    Invocation::new(board.core.family.emulator)
        .args(["-machine", board.emulated_as])
        .args(board.core.family.emulator_options)
        .args(["-nodefaults", "-nic", "none", "-display", "none", "-chardev", "stdio,id=console"])
        .args(["-semihosting-config", "enable=on,target=native,chardev=console", "-kernel"])
        .arg(image)
        .time_limit(20)
}
