//! AArch64 assembly as its users meet it.

#[path = "../../../../asm/tests/referee/mod.rs"]
mod referee;

use embcc_aarch64::isa::Assembler;
use embcc_asm::Stream;
use embcc_obj::Format;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/assembler");
const GNU_AS: &[&str] = &["aarch64-linux-gnu-as"];

fn new_stream() -> Stream {
    Stream::for_object(&Assembler, Format::of(&embcc_targets::aarch64::BARE))
}

/// GNU as also marks data where there is no code.
fn is_comparable(fact: &str) -> bool {
    !fact.starts_with("$d ") || fact.starts_with("$d .text")
}
