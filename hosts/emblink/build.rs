//! Rust expects `memcpy` and its kin from a C library. This gathers the assembly of ours into one file.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use embcc_lib::Library;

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
    println!("cargo::rerun-if-changed=build.rs");
    let mut assembly = String::new();
    for name in ["memcpy", "memset", "memcmp", "strlen"] {
        let member = Library::new("emblink", "x86_64").member_defining(name.as_bytes());
        let member = member.ok_or_else(|| format!("the library lacks {name}"))?;
        // Each file has local labels of its own.
        assembly += &member.source().replace(".L", &format!(".L{name}_"));
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("c_functions.s"), assembly + OTHER_SYMBOLS)?)
}
