//! `embdbg symbolize`: from addresses to functions, files and lines.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::Severity;
use embcc_report::symbolize::Symbolized;

use super::images::{Image, print_json, print_text};
use crate::options::{Argument, Key, StackKey};
use crate::session::{Failure, Session};

pub(super) fn run(session: &mut Session, arguments: Vec<Argument>) -> Result<(), Failure> {
    let (mut words, mut is_json, mut follow_calls) = (Vec::new(), false, false);
    for argument in arguments {
        match argument {
            Argument::Input(word) => words.push(word),
            Argument::Option { key: Key::ReturnAddresses, .. } => follow_calls = true,
            Argument::Option { key: Key::Stack(StackKey::Json), .. } => is_json = true,
            Argument::Option { .. } => return Err(Failure::stray_option()),
        }
    }
    let (path, addresses) = match &words[..] {
        [command, ..] if command != "symbolize" => {
            return Err(Failure::unknown("command", command, ["symbolize"].into_iter()));
        }
        [_, path, addresses @ ..] if !addresses.is_empty() => (path, addresses),
        _ => {
            return Err(Failure::Usage(
                "name an image and addresses, as in 'embdbg symbolize IMAGE 0x1234'".into(),
            ));
        }
    };
    let mut numbers = Vec::new();
    for word in addresses {
        let text = if word == "-" {
            String::from_utf8_lossy(&session.read_standard_input()?).into()
        } else {
            word.clone()
        };
        for word in text
            .trim_start_matches('\u{feff}')
            .split([' ', '\t', '\r', '\n', ','])
            .filter(|word| !word.is_empty())
        {
            numbers.push(super::values::address(word)?);
        }
    }
    let image = Image::read(session, path)?;
    let program = image.program()?;
    let answers = Symbolized::of(&program, &numbers, follow_calls).map_err(|error| image.failure(error))?;
    if !answers.has_lines {
        session.report_line(
            Severity::Warning,
            &format!("{path} has no debug information; for files and lines, build it with -g"),
        );
    }
    if is_json { print_json(session, &answers.json()) } else { print_text(session, &answers.text()) }
}
