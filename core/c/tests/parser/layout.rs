//! Random records and initializers, whose bytes must be those that another compiler gives.
//!
//! Clang stands in for machines with 16-bit `int`, short enumerations or big-endian bytes.

use std::fmt::Write as _;
use std::process::Command;

use embcc_base::ByteOrder;
use embcc_pp::Options;
use embcc_targets::{DataModel, IntegerRank, ScalarLayout};
use fastrand::Rng;

use crate::{default_options, parse_with};

/// Every object is given this alignment, so that its place in the section is known.
const SPACING: usize = 64;
/// Each with the fewest bits that it has on any machine.
const INTEGERS: &[(&str, u32)] = &[
    ("char", 8),
    ("unsigned char", 8),
    ("short", 16),
    ("int", 16),
    ("unsigned", 16),
    ("long", 32),
    ("long long", 64),
    ("enum small", 8),
];

/// A type that has been defined, by the designators of its scalars.
struct Record {
    name: String,
    scalars: Vec<String>,
}

fn random_record(random: &mut Rng, earlier: &[Record], source: &mut String) -> Record {
    let name = format!("{} r{}", if random.u8(..5) == 0 { "union" } else { "struct" }, earlier.len());
    let (mut members, mut scalars) = (String::new(), Vec::new());
    for index in 0..random.usize(1..7) {
        let (ty, bits) = random.choice(INTEGERS).unwrap();
        let attribute = *["__attribute__((packed))", "__attribute__((aligned(8)))"]
            .get(random.usize(..20))
            .unwrap_or(&"");
        let (declaration, inner) = match (random.u8(..10), random.choice(earlier)) {
            (0, _) if index > 0 => (format!("{ty} : {}", random.u32(..=*bits) * random.u32(..2)), Vec::new()),
            (1..=4, _) => (format!("{ty} m{index} : {}", random.u32(1..=*bits)), vec![String::new()]),
            (5, _) => (
                format!("{ty} m{index}[3] {attribute}"),
                vec!["[0]".into(), "[1 ... 2]".into(), "[2]".into()],
            ),
            (6, Some(record)) if record.scalars.len() < 12 => {
                (format!("{} m{index} {attribute}", record.name), record.scalars.clone())
            }
            _ => (format!("{ty} m{index} {attribute}"), vec![String::new()]),
        };
        write!(members, " {declaration};").unwrap();
        scalars.extend(inner.iter().map(|rest| format!(".m{index}{rest}")));
    }
    let pack = *["1", "2", "4"].get(random.usize(..15)).unwrap_or(&"");
    let attribute =
        *["__attribute__((packed))", "__attribute__((aligned(16)))"].get(random.usize(..10)).unwrap_or(&"");
    writeln!(source, "#pragma pack({pack})\n{name} {{{members} }} {attribute};").unwrap();
    Record { name, scalars }
}

fn random_program(seed: u64) -> String {
    let (mut random, mut records) = (Rng::with_seed(seed), Vec::new());
    let mut source = format!(
        "#define KEPT __attribute__((section(\".kept\"), aligned({SPACING})))\nenum small {{ FEW = 200 }};\n"
    );
    for index in 0..400 {
        let record = random_record(&mut random, &records, &mut source);
        let Record { name, scalars } = &record;
        let in_order: String = scalars.iter().map(|_| format!("{:#x}, ", random.u64(..))).collect();
        let designated: String = (0..4)
            .map(|_| format!("{} = {:#x}, ", random.choice(scalars).unwrap(), random.u64(..)))
            .collect();
        writeln!(source, "KEPT unsigned s{index}[] = {{sizeof({name}), _Alignof({name})}};").unwrap();
        writeln!(source, "KEPT {name} a{index} = {{{in_order}}};\nKEPT {name} b{index} = {{{designated}}};")
            .unwrap();
        records.push(record);
    }
    source
}

fn compare(model: &DataModel, referee: &[&str], seed: u64) {
    let (source, stem) = (random_program(seed), format!("{}/layout{seed}", env!("CARGO_TARGET_TMPDIR")));
    let [input, object, section] = ["c", "o", "bin"].map(|extension| format!("{stem}.{extension}"));
    std::fs::write(&input, &source).unwrap();
    let run = |command: &mut Command| assert!(command.status().unwrap().success(), "{command:?}");
    run(Command::new(referee[0]).args(&referee[1..]).args(["-w", "-c", &input, "-o", &object]));
    run(Command::new("llvm-objcopy-19").args(["-O", "binary", "--only-section=.kept", &object, &section]));
    let expected = std::fs::read(section).unwrap();

    let objects = parse_with(Options { data_model: model, ..default_options() }, &source).objects;
    let definitions: Vec<_> = source.lines().filter(|line| line.starts_with("KEPT")).collect();
    assert_eq!(objects.len(), definitions.len());
    let mut offset = 0;
    for (mut object, definition) in objects.into_iter().zip(definitions) {
        object.bytes.resize(object.size as usize, 0);
        assert_eq!(object.bytes, expected[offset..][..object.bytes.len()], "{input}: {definition}");
        offset = (offset + object.bytes.len()).next_multiple_of(SPACING);
    }
}

fn host_model() -> DataModel {
    default_options().data_model.clone()
}

#[test]
fn x86_64_agrees_with_gcc() {
    compare(&host_model(), &["gcc", "-fno-toplevel-reorder", "-Wno-packed-bitfield-compat"], 1);
}

#[test]
fn big_endian_arm_with_short_enums_agrees_with_clang() {
    let word = ScalarLayout { size: 4, align: 4 };
    let model = DataModel {
        byte_order: ByteOrder::Big,
        long: word,
        pointer: word,
        short_enums: true,
        unnamed_bit_fields_align: true,
        ..host_model()
    };
    compare(&model, &["clang-19", "--target=armebv7-none-eabi", "-fshort-enums"], 2);
}

#[test]
fn msp430_with_16_bit_int_agrees_with_clang() {
    let [int, long, long_long] = [2, 4, 8].map(|size| ScalarLayout { size, align: 2 });
    let model = DataModel {
        int,
        long,
        long_long,
        pointer: int,
        size_rank: IntegerRank::Int,
        int128: None,
        ..host_model()
    };
    compare(&model, &["clang-19", "--target=msp430"], 3);
}
