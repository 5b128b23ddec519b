//! A program's last words. They are one line, and are put together without the heap.

use core::fmt::{self, Write};
use core::panic::PanicInfo;

/// The status to exit with after any of these lines.
pub const STATUS: u8 = 1;

const LINE_SIZE: usize = 512;

/// A message and its newline.
pub type Line = heapless::String<LINE_SIZE>;

/// What to print when the heap cannot grow.
pub const OUT_OF_MEMORY: &str = "embcc: error: out of memory\n";

/// What to print on a panic, cut short if need be.
pub fn panic_line(panic: &PanicInfo) -> Line {
    match panic.location() {
        Some(place) => line(format_args!("internal compiler error: {place}: {}", panic.message())),
        None => line(format_args!("internal compiler error: {}", panic.message())),
    }
}

/// `message` as an error on one line.
pub fn line(message: fmt::Arguments) -> Line {
    struct OneLine(Line);
    impl Write for OneLine {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let mut characters =
                text.chars().map(|character| if character == '\n' { ' ' } else { character });
            characters.try_for_each(|character| self.0.push(character)).or(Err(fmt::Error))
        }
    }
    let mut text = OneLine(Line::new());
    // A message that does not fit keeps its start.
    let _ = write!(text, "embcc: error: {message}");
    while text.0.push('\n').is_err() {
        text.0.pop();
    }
    text.0
}
