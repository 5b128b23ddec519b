//! libFuzzer's entry to [`embcc_fuzz::C`].

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    embcc_fuzz::C.run(input);
});
