//! Rust expects `memcpy` and its kin from a C library. This wraps the assembly of ours in a macro, so that only a
//! program that has no other library defines them.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

/// Rust's own libraries come compiled for unwinding, which never happens here.
const OTHER_SYMBOLS: &str = "
        .globl bcmp, rust_eh_personality, _Unwind_Resume
        .set bcmp, memcmp
        .section .text._Unwind_Resume,\"ax\",@progbits
rust_eh_personality:
_Unwind_Resume:
        ud2
";

fn main() -> Result<(), Box<dyn Error>> {
    let mut assembly = String::new();
    for name in ["memcpy", "memset", "memcmp", "strlen"] {
        let path = format!("../lib/arch/x86_64/{name}.s");
        println!("cargo::rerun-if-changed={path}");
        // Each file has local labels of its own.
        assembly += &fs::read_to_string(path)?.replace(".L", &format!(".L{name}_"));
    }
    assembly += OTHER_SYMBOLS;
    let definition = format!(
        "#[doc(hidden)] #[macro_export] macro_rules! c_functions {{
            () => {{ ::core::arch::global_asm!({assembly:?}, options(att_syntax, raw)); }};
        }}"
    );
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("c_functions.rs"), definition)?)
}
