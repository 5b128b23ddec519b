//! What Debian lacks, taken from conda-forge: Rust's library for other targets, and `wasm2c`.
//!
//! A toolchain that already has a target, as after `rustup target add`, is used as it is.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::compiler::cargo;
use crate::folders::{self, repository};
use crate::process::Invocation;

pub const WASM: &str = "wasm32-unknown-unknown";
pub const MACOS: &str = "aarch64-apple-darwin";

const RUST: &str = "rust=1.96.0";
/// The runtime interface of `wasm2c`'s output changes between versions; `selfhost/bootstrap.c` follows this one.
const WABT: &str = "wabt=1.0.39";

/// The folder of an environment with `packages`. `alternative` says what else a user without micromamba can do.
fn environment(packages: &[&str], alternative: &str) -> Result<PathBuf> {
    let name = packages[0].replace('=', "-");
    // An environment holds its own path, so it cannot be renamed into place; a cached folder marks it as whole.
    let folder = folders::target().join("xtask/cache").join(&name);
    folders::cached(&format!("{name}-installed"), |_| {
        let (micromamba, names) = (Invocation::new("micromamba"), packages.join(" "));
        ensure!(
            micromamba.clone().arg("--version").run_tool(Path::new("/")).is_ok(),
            "this needs {names} from conda-forge, and `micromamba` is not on PATH. \
             Install micromamba (one file, which needs no root){alternative}, then run this again"
        );
        eprintln!("installing {names}");
        let create =
            micromamba.args(["create", "--yes", "--channel", "conda-forge", "--prefix"]).arg(&folder);
        create.args(packages).run_tool(Path::new("/")).map(drop)
    })?;
    Ok(folder)
}

/// The folder that has `bin/wasm2c` and `include/wasm-rt.h`.
pub fn wabt() -> Result<PathBuf> {
    environment(&[WABT], "")
}

/// Where [`cargo_for`] builds, apart from the native builds since the toolchain may be another.
pub fn cross_target() -> PathBuf {
    folders::target().join("cross")
}

/// Cargo's `subcommand` for `triple`.
pub fn cargo_for(subcommand: &str, triple: &str) -> Result<Command> {
    let ask = Invocation::new("rustc").args(["--print", "target-libdir", "--target", triple]);
    let mut command = if Path::new(ask.run_tool(&repository(""))?.trim()).is_dir() {
        cargo()
    } else {
        let packages = [RUST, &format!("rust-std-{WASM}"), &format!("rust-std-{MACOS}")];
        let programs = environment(&packages, &format!(", or run `rustup target add {triple}`"))?.join("bin");
        let mut command = Command::new(programs.join("cargo"));
        command.current_dir(repository("")).env("RUSTC", programs.join("rustc"));
        command
    };
    command.args([subcommand, "--target", triple, "--target-dir"]).arg(cross_target());
    Ok(command)
}
