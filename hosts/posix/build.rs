//! Links the tools at a fixed address where that is known to work. Relocating their tables would otherwise touch a
//! hundred pages at every start, a twentieth of the time that a typical file takes. Loading `libgcc_s.so` would cost
//! as much, so its unwinder is linked in.

fn main() {
    let setting = |name| std::env::var(name).unwrap_or_default();
    if setting("TARGET") == "x86_64-unknown-linux-gnu"
        && !setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static")
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
