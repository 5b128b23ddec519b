//! libFuzzer's entry to [`embcc_fuzz::ASSEMBLY`].

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    embcc_fuzz::ASSEMBLY.run(input);
});
