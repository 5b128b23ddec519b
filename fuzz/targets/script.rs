//! libFuzzer's entry to [`embcc_fuzz::SCRIPT`].

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    embcc_fuzz::SCRIPT.run(input);
});
