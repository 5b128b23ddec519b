//! libFuzzer's entry to [`embcc_fuzz::OBJECT`].

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    embcc_fuzz::OBJECT.run(input);
});
