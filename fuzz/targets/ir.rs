//! libFuzzer's entry to [`embcc_fuzz::IR`].

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    embcc_fuzz::IR.run(input);
});
