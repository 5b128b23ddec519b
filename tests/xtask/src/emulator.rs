//! One QEMU that runs image after image, because starting it costs several times what a small test does.
//!
//! Each thread keeps one, and drives it through gdb's remote protocol: write the image, reset, and continue to a
//! breakpoint at the address that the link gave `_exit`. Only success is recognized. For any other end the caller
//! repeats the test with `embcc run`, which says what went wrong.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::platform::Platform;

/// A fault is a loop in an image for hardware, so only this ends it.
const PATIENCE: Duration = Duration::from_secs(10);
/// What fits in one of QEMU's packets.
const BYTES_PER_PACKET: usize = 2000;

thread_local! {
    static KEPT: RefCell<Option<Emulator>> = const { RefCell::new(None) };
}

/// The options with which to link an image for [`exits_with_zero`].
pub fn link_options(platform: &Platform) -> [String; 3] {
    let exit = exit_address(platform) | u32::from(platform.is_arm());
    [format!("-Wl,--defsym=_exit={exit:#x}"), "-o".into(), "program.bin".into()]
}

/// Runs a raw image.
pub fn exits_with_zero(platform: &Platform, image: &[u8]) -> Result<bool> {
    let kept = KEPT.take().filter(|emulator| emulator.board == platform.board().name);
    let mut emulator = kept.map_or_else(|| Emulator::start(platform), Ok)?;
    let status = emulator.run(platform, image);
    KEPT.set(status.is_ok().then_some(emulator));
    Ok(status.is_ok_and(|is_zero| is_zero))
}

/// Past the end of the code, since QEMU steps through a page that has a breakpoint.
fn exit_address(platform: &Platform) -> u32 {
    platform.board().code.origin + platform.board().code.length
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

struct Emulator {
    board: &'static str,
    process: Child,
    stub: BufReader<UnixStream>,
}

impl Emulator {
    fn start(platform: &Platform) -> Result<Self> {
        let (board, (ours, theirs)) = (platform.board(), UnixStream::pair()?);
        ours.set_read_timeout(Some(PATIENCE))?;
        let process = Command::new(board.core.family.emulator)
            .args(["-machine", board.emulated_as])
            .args(board.core.family.emulator_options)
            .args([
                "-nodefaults",
                "-nic",
                "none",
                "-display",
                "none",
                "-serial",
                "null",
                "-S",
                "-gdb",
                "stdio",
            ])
            .stdin(OwnedFd::from(theirs.try_clone()?))
            .stdout(OwnedFd::from(theirs))
            .stderr(Stdio::null())
            .spawn()?;
        let mut emulator = Self { board: board.name, process, stub: BufReader::new(ours) };
        emulator.order(&format!("Z1,{:x},2", exit_address(platform)))?;
        Ok(emulator)
    }

    /// Tells whether the argument of `_exit` is zero.
    fn run(&mut self, platform: &Platform, image: &[u8]) -> Result<bool> {
        let reset = format!("qRcmd,{}", hexadecimal(b"system_reset"));
        // There a reset writes a device tree where the image goes.
        if platform.is_aarch64() {
            self.order(&reset)?;
        }
        let addresses = (platform.board().code.origin..).step_by(BYTES_PER_PACKET);
        for (bytes, address) in image.chunks(BYTES_PER_PACKET).zip(addresses) {
            self.order(&format!("M{address:x},{:x}:{}", bytes.len(), hexadecimal(bytes)))?;
        }
        if !platform.is_aarch64() {
            self.order(&reset)?;
        }
        // An AArch64 processor is reset to a flash that holds nothing.
        let start =
            if platform.is_aarch64() { format!("{:x}", platform.board().code.origin) } else { String::new() };
        ensure!(self.ask(&format!("c{start}"))?.starts_with("T05"), "stopped, but not at the breakpoint");
        let digits = if platform.is_64_bit() { 16 } else { 8 };
        let first_argument = if platform.is_arm() || platform.is_aarch64() { 0 } else { 10 };
        Ok(self.ask("g")?.get(first_argument * digits..).is_some_and(|rest| rest.starts_with("00000000")))
    }

    fn order(&mut self, request: &str) -> Result<()> {
        let reply = self.ask(request)?;
        ensure!(reply == "OK", "QEMU answered `{reply}`");
        Ok(())
    }

    fn ask(&mut self, request: &str) -> Result<String> {
        let checksum = request.bytes().fold(0, u8::wrapping_add);
        self.stub.get_mut().write_all(format!("${request}#{checksum:02x}").as_bytes())?;
        let mut reply = Vec::new();
        self.stub.skip_until(b'$')?;
        self.stub.read_until(b'#', &mut reply)?;
        ensure!(reply.pop() == Some(b'#'), "QEMU has gone");
        Ok(String::from_utf8(reply)?)
    }
}

impl Drop for Emulator {
    fn drop(&mut self) {
        drop(self.process.kill());
        drop(self.process.wait());
    }
}
