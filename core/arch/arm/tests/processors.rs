//! What the `-m` options mean, against `arm-none-eabi-gcc`.

use std::collections::BTreeSet;
use std::process::Command;

use embcc_targets::{Choices, Processor, arm};

fn processor(options: &str) -> Result<Processor, String> {
    let value = |name| options.split(' ').find_map(|word| word.strip_prefix(name)).map(String::from);
    arm::V7.processor(&Choices {
        cpu: value("-mcpu="),
        architecture: value("-march="),
        fpu: value("-mfpu="),
        float_abi: value("-mfloat-abi="),
        cmse: options.contains("-mcmse"),
        unaligned_access: options.contains("-mno-unaligned-access").then_some(false),
        short_enums: options.contains("-fno-short-enums").then_some(false),
        ..Choices::default()
    })
}

#[test]
fn triples_and_macros_follow_the_options() {
    for (options, triple) in [
        ("-mcpu=cortex-m0plus", "thumbv6m-none-eabi"),
        ("-mcpu=cortex-m3 -mno-unaligned-access -fno-short-enums", "thumbv7m-none-eabi"),
        ("-mcpu=cortex-m4 -mfpu=fpv4-sp-d16", "thumbv7em-none-eabi"),
        ("-mcpu=cortex-m4 -mfloat-abi=softfp", "thumbv7em-none-eabi"),
        ("-mcpu=cortex-m7 -mfloat-abi=hard", "thumbv7em-none-eabihf"),
        ("-mcpu=cortex-m7+nofp.dp -mfloat-abi=hard -mfpu=auto", "thumbv7em-none-eabihf"),
        ("-march=armv7e-m+fp -mfloat-abi=hard", "thumbv7em-none-eabihf"),
        ("-mcpu=cortex-m23", "thumbv8m.base-none-eabi"),
        ("-mcpu=cortex-m33+nodsp -mcmse", "thumbv8m.main-none-eabi"),
        ("-march=armv8-m.main+dsp -mfpu=fpv5-d16 -mfloat-abi=hard", "thumbv8m.main-none-eabihf"),
    ] {
        let mut gcc = Command::new("arm-none-eabi-gcc");
        let output = gcc
            .args(options.split(' '))
            .args(["-mthumb", "-mfp16-format=ieee", "-dM", "-E", "-xc", "/dev/null"])
            .output();
        let text = String::from_utf8(output.expect("arm-none-eabi-gcc runs").stdout).unwrap();
        let is_about_arm = |line: &&str| {
            ["ARM", "arm", "THUMB", "thumb", "FP__", "APCS", "ASM_FLAG"]
                .iter()
                .any(|part| line.contains(part))
        };
        let expected: BTreeSet<String> = text.lines().filter(is_about_arm).map(String::from).collect();
        let processor = processor(options).unwrap();
        let fixed =
            processor.target.architecture.macros.iter().map(|(name, value)| (*name, value.to_string()));
        let macros = fixed.chain(processor.macros).map(|(name, value)| format!("#define {name} {value}"));
        assert_eq!((processor.target.triple, macros.collect()), (triple, expected), "{options}");
    }
}

#[test]
fn impossible_choices_are_named() {
    for (options, message) in [
        ("-mcpu=cortex-m3 -mfloat-abi=hard", "'-mfloat-abi=hard' needs a floating-point unit"),
        (
            "-mcpu=cortex-m0 -mfpu=fpv5-d16 -mfloat-abi=softfp",
            "'-mfpu=fpv5-d16': armv6s-m has no floating-point unit",
        ),
        ("-mcpu=cortex-m4+dsp", "'-mcpu=cortex-m4+dsp': armv7e-m has no extension 'dsp'"),
        ("-mcpu=cortex-m4 -march=armv6-m", "-mcpu names an armv7e-m processor"),
        ("-march=armv7-a", "'-march=armv7-a': the architecture 'armv7-a' is not supported"),
        ("-mcpu=cortex-m4 -mcmse", "'-mcmse' needs ARMv8-M"),
    ] {
        let error = processor(options).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
}
