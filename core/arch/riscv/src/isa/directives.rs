//! The directives that only RISC-V has.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use embcc_asm::{SectionSpec, Statement, Stream, TextError};
use embcc_targets::riscv::Features;

use crate::attributes::{self, ARCHITECTURE_TAG};

/// The attributes that may be stated. But for the architecture, they follow from the options or bind nothing.
const TAGS: [(&str, u8); 7] = [
    ("stack_align", attributes::STACK_ALIGN_TAG),
    ("arch", ARCHITECTURE_TAG),
    ("unaligned_access", 6),
    ("priv_spec", 8),
    ("priv_spec_minor", 10),
    ("priv_spec_revision", 12),
    ("atomic_abi", 14),
];

#[derive(Default)]
struct State {
    /// The features that the attributes describe.
    stated: Features,
    /// The features at each open `.option push`.
    pushed: Vec<u64>,
}

fn features_of(stream: &Stream) -> Features {
    Features::from_bits_retain(stream.features)
}

pub fn begin(stream: &mut Stream) {
    let features = features_of(stream);
    stream.machine_state::<State>().stated = features;
    if let Some(mut printer) = stream.printer() {
        printer.line(|line| write!(line, ".attribute\tarch, \"{}\"", features.architecture_string()));
        if !features.contains(Features::RELAX) {
            printer.line(|line| line.write_str(".option\tnorelax"));
        }
    }
}

pub fn end(stream: &mut Stream) {
    if stream.printer().is_none() {
        let stated = stream.machine_state::<State>().stated;
        let bytes = attributes::write(stated, &stated.architecture_string());
        let section = stream
            .section(SectionSpec { kind: attributes::KIND, ..SectionSpec::named(b".riscv.attributes") });
        stream.switch_section(section);
        stream.bytes(&bytes);
    }
}

/// False if there is no such directive.
pub fn parse(name: &[u8], statement: &mut Statement) -> Result<bool, TextError> {
    let start = statement.offset();
    let located = |message| TextError::new(start, message);
    match name {
        b".half" => statement.integers(2)?,
        b".dword" => statement.integers(8)?,
        b".insn" => super::custom::directive(statement)?,
        b".option" => {
            let features = option(statement).map_err(located)?;
            select(statement.stream, features);
        }
        b".attribute" => {
            let word = String::from_utf8_lossy(statement.word());
            let bare = word.trim_start_matches("Tag_RISCV_");
            let tag = TAGS.iter().find(|(name, number)| *name == bare || word.parse() == Ok(*number));
            let (_, tag) = tag.ok_or_else(|| located(format!("unknown attribute '{word}'")))?;
            statement.expect(b',')?;
            if *tag != ARCHITECTURE_TAG {
                return statement.number().map(|_| true);
            }
            let text = statement.string()?;
            let features = with_architecture(features_of(statement.stream), &String::from_utf8_lossy(&text));
            let features = features.map_err(located)?;
            statement.stream.machine_state::<State>().stated = features;
            select(statement.stream, features);
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn select(stream: &mut Stream, features: Features) {
    stream.features = features.bits();
    stream.format.flags |= (features & Features::C).elf_flags();
}

fn with_architecture(features: Features, text: &str) -> Result<Features, String> {
    let stated = Features::parse(text).map_err(|why| format!("invalid architecture '{text}': {why}"))?;
    if stated.word_bytes() != features.word_bytes() {
        return Err(format!("'{text}' is not for RV{}, as the target is", 8 * features.word_bytes()));
    }
    Ok((features - Features::INSTRUCTION_SET) | stated)
}

/// The features after an `.option`.
fn option(statement: &mut Statement) -> Result<Features, String> {
    let (features, name) = (features_of(statement.stream), statement.word());
    let pushed = &mut statement.stream.machine_state::<State>().pushed;
    Ok(match name {
        b"rvc" => features | Features::C,
        b"norvc" => features - Features::C,
        b"relax" => features | Features::RELAX,
        b"norelax" => features - Features::RELAX,
        // An executable is static, so that `la` never needs a table.
        b"pic" | b"nopic" => features,
        b"push" => {
            pushed.push(features.bits());
            features
        }
        b"pop" => Features::from_bits_retain(pushed.pop().ok_or("'.option pop' has no '.option push'")?),
        b"arch" if statement.eat(b',') => {
            let changes = String::from_utf8_lossy(statement.rest());
            changes.split(',').map(str::trim).try_fold(features, |features, change| {
                match change.split_at_checked(1) {
                    Some((sign @ ("+" | "-"), name)) => features.with_extension(name, sign == "+"),
                    _ => with_architecture(features, change),
                }
            })?
        }
        _ => return Err(format!("unknown option '{}'", String::from_utf8_lossy(name))),
    })
}
