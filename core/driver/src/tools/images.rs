//! What the tools that read a linked program share: finding its symbols, and printing a report.

use alloc::format;
use alloc::string::String;

use embcc_obj::{FormatError, embx};
use embcc_report::Program;
use serde_json::Value;

use crate::message::printable;
use crate::session::{Failure, Session};

/// How many rows a list of the largest has, unless `--top` says.
pub(super) const DEFAULT_TOP: usize = 10;

/// The bytes of a program. For an EMBX image, those of the ELF file beside it if there is one.
pub(super) struct Image {
    path: String,
    bytes: embcc_base::FileView,
}

impl Image {
    pub(super) fn read(session: &mut Session, path: &str) -> Result<Self, Failure> {
        let image = Self { path: path.into(), bytes: session.read_input(path)? };
        let beside = format!("{path}.elf");
        if !image.bytes.starts_with(&embx::MAGIC) || session.host.probe(&beside).is_none() {
            return Ok(image);
        }
        let elf = Self { bytes: session.read_input(&beside)?, path: beside };
        if elf.program()?.accompanies(&image.program()?) {
            Ok(elf)
        } else {
            Err(Failure::Unreadable(format!(
                "'{}' is from another build than '{path}'; link again with -g",
                elf.path
            )))
        }
    }

    pub(super) fn program(&self) -> Result<Program<'_>, Failure> {
        Program::read(&self.bytes).map_err(|error| Failure::Unreadable(format!("{}: {error}", self.path)))
    }

    /// For a question that this program cannot answer.
    pub(super) fn failure(&self, error: FormatError) -> Failure {
        Failure::in_file(&self.path, &error)
    }
}

/// No name in the text can command the terminal.
pub(super) fn print_text(session: &Session, text: &str) -> Result<(), Failure> {
    session.print(text.split_terminator('\n').map(|line| printable(line) + "\n").collect::<String>())
}

pub(super) fn print_json(session: &Session, value: &Value) -> Result<(), Failure> {
    session.print(format!("{value}\n"))
}
