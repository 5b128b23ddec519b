//! A use whose options have gone stale refuses everything, and fuzzing it would find nothing.

#[test]
fn every_use_of_every_parser_accepts_a_seed() {
    for parser in embcc_fuzz::ALL {
        for seeds in parser.seeds().chunk_by(|one, other| one[0] == other[0]) {
            assert!(seeds.iter().any(|seed| parser.run(seed)), "{}, use {}", parser.name, seeds[0][0]);
        }
    }
}
