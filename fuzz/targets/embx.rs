//! libFuzzer's entry to [`embcc_fuzz::EMBX`].

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    embcc_fuzz::EMBX.run(input);
});
