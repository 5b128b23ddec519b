//! What the tests of every instruction table share: the code that a stream makes of some text, and the code that
//! llvm-mc makes of it.

extern crate std;

use std::io::Write;
use std::process::{Command, Output, Stdio};
use std::string::String;
use std::vec::Vec;

use embcc_asm::{Assembled, Stream};
use embcc_base::Diagnostics;
use embcc_obj::Object;

fn text_section(object: &Object<'_>) -> Vec<u8> {
    object.sections.values().find(|section| *section.name == *b".text").unwrap().data.to_vec()
}

/// The text that a stream has printed, or the bytes of its `.text`, or else its first error.
pub fn output(stream: Stream) -> Result<Vec<u8>, String> {
    let mut diagnostics = Diagnostics::default();
    match stream.finish(&mut diagnostics) {
        Ok(Assembled::Text(text)) => Ok(text),
        Ok(Assembled::Object(object)) => Ok(text_section(&object)),
        Err(_) => Err(diagnostics.all()[0].message.clone()),
    }
}

/// The same, after it has read `text`.
pub fn our_code(mut stream: Stream, text: impl AsRef<[u8]>) -> Result<Vec<u8>, String> {
    stream.assemble_text(text.as_ref()).map_err(|errors| errors[0].message.clone())?;
    output(stream)
}

/// Runs llvm-mc on `text`. It reads all of that before it writes, so the pipes cannot block each other.
pub fn run(options: &[&str], text: &str) -> Output {
    let mut command = Command::new("llvm-mc-19");
    command.args(options).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("llvm-mc-19 runs; Debian's llvm-19 has it");
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

/// The bytes of `.text` that llvm-mc makes of `text`, which it must accept.
pub fn their_code(options: &[&str], text: &str) -> Vec<u8> {
    let output = run(&[options, &["-filetype=obj"]].concat(), text);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    text_section(&embcc_obj::elf::read_object(&output.stdout).unwrap())
}
