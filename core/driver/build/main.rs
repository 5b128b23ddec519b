//! Gives the crate the toolchain's identity, which build records and objects with IR carry.

mod identity;

fn main() {
    println!("cargo::rerun-if-changed=Cargo.toml");
    let watch = &mut |path: &std::path::Path| println!("cargo::rerun-if-changed={}", path.display());
    let identity =
        identity::of(".".as_ref(), watch).expect("cannot hash the sources that identify this toolchain");
    println!("cargo::rustc-env=EMBCC_TOOLCHAIN_IDENTITY={identity}");
}
