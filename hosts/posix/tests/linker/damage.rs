//! Damaged objects, archives, scripts and images: each must give a result or an error, never a panic.

use std::panic::{AssertUnwindSafe, catch_unwind};

use embcc_base::{Host, MemoryHost, StandardStream};
use embcc_driver::tools::{embar, embld, embread};

use crate::with_inputs;

type Tool = fn(&dyn Host, Vec<String>) -> u8;

/// `LINKER_MUTATIONS` in the environment asks for a longer search.
fn mutation_count() -> u64 {
    std::env::var("LINKER_MUTATIONS").map_or(1500, |count| count.parse().unwrap())
}

fn mutate(original: &[u8], seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut below = |limit: usize| random.usize(..limit);
    let mut bytes = original.to_vec();
    for _ in 0..=below(3) {
        let (at, from) = (below(bytes.len() - 8), below(bytes.len() - 8));
        match below(6) {
            0 => bytes[at] ^= 1 << below(8),
            1 => bytes[at] = [0, 1, 0x7f, 0x80, 0xff][below(5)],
            2 => bytes[at & !7..][..8].copy_from_slice(&(1_u64 << below(64)).to_le_bytes()),
            3 => bytes[at & !7..][..8].copy_from_slice(&(!(below(64) as u64)).to_le_bytes()),
            4 => bytes[at] = bytes[from],
            _ => bytes.copy_within(from..from + below(8), at),
        }
    }
    if below(20) == 0 {
        bytes.truncate(below(bytes.len()));
    }
    bytes
}

#[test]
fn no_damage_causes_a_panic() {
    let folder = with_inputs("damage", &[]);
    folder.output(
        "gcc -O2 -fPIC -ffunction-sections -c start.c features.c features_other.c firmware.s
         cp features_other.o a_member_with_a_long_name.o; ar rc lib.a start.o a_member_with_a_long_name.o
         embld --embx --cap gpu --gc-sections features.o lib.a -e say -Ttext 400100 -o image",
    );
    let read = |name: &str| std::fs::read(folder.0.join(name)).unwrap();
    let files = ["start.o", "features.o", "features_other.o", "firmware.o", "firmware.ld", "lib.a", "image"];
    let intact = files.iter().fold(MemoryHost::new(), |host, name| host.with_file(name, read(name)));
    let cases: [(&str, Tool, &str); 8] = [
        ("features_other.o", embld, "start.o features.o damaged -M"),
        ("features_other.o", embld, "start.o damaged features.o --gc-sections --embx"),
        ("features.o", embld, "start.o damaged features_other.o --gc-sections"),
        ("lib.a", embld, "features.o damaged"),
        ("lib.a", embar, "r damaged firmware.o"),
        ("firmware.o", embld, "-T firmware.ld damaged"),
        ("firmware.ld", embld, "-T damaged firmware.o -M --print-memory-usage"),
        ("image", embread, "damaged"),
    ];
    for (name, tool, arguments) in cases {
        let run = |bytes: &[u8]| {
            intact.write_file("damaged", bytes, embcc_base::FileMode::Plain).unwrap();
            let status = tool(&intact, arguments.split(' ').map(String::from).collect());
            intact.take_output(StandardStream::Output);
            (status, intact.take_output(StandardStream::Error))
        };
        let original = read(name);
        assert_eq!(run(&original), (0, Vec::new()), "{arguments}");
        let mut refused = 0;
        for seed in 0..mutation_count() {
            let outcome = catch_unwind(AssertUnwindSafe(|| run(&mutate(&original, seed))));
            let (status, errors) = outcome.unwrap_or_else(|_| panic!("{name}, seed {seed}: {arguments}"));
            assert!(status == 0 || status == 1 && !errors.is_empty(), "{name}, seed {seed}: status {status}");
            refused += u64::from(status);
        }
        assert!(refused > mutation_count() / 20, "the damage to {name} is too gentle to test anything");
    }
}
