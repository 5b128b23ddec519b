//! libFuzzer's entry to [`embcc_fuzz::PREPROCESSOR`].

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    embcc_fuzz::PREPROCESSOR.run(input);
});
