//! Arm assembly as its users meet it.

#[path = "../../../../asm/tests/referee/mod.rs"]
mod referee;

use embcc_arm::isa::{Assembler, Features};
use embcc_asm::Stream;
use embcc_obj::Format;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/assembler");
const GNU_AS: &[&str] = &["arm-none-eabi-as", "-mthumb", "-mcpu=cortex-m3"];

fn new_stream() -> Stream {
    let mut stream = Stream::for_object(&Assembler, Format::of(&embcc_targets::arm::V7));
    stream.select_processor(Features::of_cpu("cortex-m3").unwrap().bits());
    stream
}

/// GNU as also names the processor in the attributes, and marks data where there is no code.
fn is_comparable(fact: &str) -> bool {
    !fact.starts_with(".ARM.attributes") && (!fact.starts_with("$d ") || fact.starts_with("$d .text"))
}
