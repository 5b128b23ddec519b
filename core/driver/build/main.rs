//! Gives the crate the toolchain's identity, which build records carry.

mod identity;

fn main() {
    println!("cargo::rerun-if-changed=Cargo.toml");
    let watch = &mut |path: &std::path::Path| println!("cargo::rerun-if-changed={}", path.display());
    let identity = identity::of(".".as_ref(), watch).unwrap_or_else(|error| {
        println!("cargo::warning=build records will not identify this toolchain: {error}");
        "unknown".into()
    });
    println!("cargo::rustc-env=EMBCC_TOOLCHAIN_IDENTITY={identity}");
}
