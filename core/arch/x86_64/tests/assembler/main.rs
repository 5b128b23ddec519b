//! The assembler as its users meet it.

mod nasm;
#[path = "../../../../asm/tests/referee/mod.rs"]
mod referee;
mod stream;

use embcc_asm::Stream;
use embcc_obj::Format;
use embcc_x86_64::isa::Assembler;
use referee::assemble;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/assembler");
const GNU_AS: &[&str] = &["as", "--64", "-mx86-used-note=no"];

fn format() -> Format {
    Format::of(embcc_targets::Target::named("x86_64-linux-gnu").unwrap())
}

fn new_stream() -> Stream {
    Stream::for_object(&Assembler, format())
}

fn is_comparable(_fact: &str) -> bool {
    true
}

#[test]
fn utf_16_is_refused_by_name() {
    let text: Vec<u8> = "\u{feff}ret\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(assemble(&text).unwrap_err()[0].contains("UTF-16"));
}

#[test]
fn long_chains_need_no_deep_stack() {
    let count = 50_000;
    let aliases: String = (0..count).map(|index| format!(".La{index} = .La{} + 1\n", index + 1)).collect();
    let doublings: String =
        (0..200).map(|index| format!(".Lb{index} = .Lb{0} | .Lb{0}\n", index + 1)).collect();
    let sum = " + x".repeat(count);
    let (opens, closes) = (".if 1\n".repeat(count), ".endif\n".repeat(count));
    let text = format!(
        "{aliases}{doublings}{opens}.long .La0, .Lb0, 0{sum}\n{closes}.La{count} = 0; .Lb200 = 7; x = 2"
    );
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    let object = thread.spawn(move || assemble(text.as_bytes())).unwrap().join().unwrap().unwrap();
    let expected = [count as u32, 7, 2 * count as u32].map(u32::to_le_bytes).concat();
    assert_eq!(object.sections.values().next().unwrap().data, expected);
}

#[test]
fn errors_stop_at_a_limit() {
    let errors = assemble(b".rept 1000000\nwrong\n.endr").unwrap_err();
    assert_eq!((errors.len(), &*errors[100]), (101, "2:1: too many errors; the rest is not read"));
}
