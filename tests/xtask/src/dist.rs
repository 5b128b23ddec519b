//! `cargo xtask dist`: the [release archive](release), and EmbCC for the hosts that `cargo build` cannot finish by itself.
//!
//! Each of those is a library crate, so that the workspace builds and tests as a whole on any machine. Here it is made a
//! static library and linked. No flag reaches the core's crates, so the native hosts share one build of them.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::compiler::{self, Compiler, cargo};
use crate::conda::{self, WASM};
use crate::folders::{self, repository};
use crate::options::Options;
use crate::release;

const ARCHIVE: &str = "archive";
pub const EMBX: &str = "embcc.embx";
pub const ISO: &str = "embcc-iso";
pub const WASM_MODULE: &str = "embcc.wasm";
pub const WASM_RUNNER: &str = "embcc.mjs";

/// The path of a file that `dist` makes.
pub fn path(name: &str) -> PathBuf {
    folders::target().join("dist").join(name)
}

/// Builds everything, or what the filters name.
pub fn run(options: &Options) -> Result<()> {
    let all = [ARCHIVE, EMBX, ISO, WASM_MODULE];
    let chosen = Vec::from_iter(all.into_iter().filter(|name| options.selects(name)));
    ensure!(!chosen.is_empty(), "dist makes {}", all.join(", "));
    for name in chosen {
        let file = match name {
            ARCHIVE => archive(&compiler::under_test(options)?, &options.profile),
            EMBX => embx(&compiler::under_test(options)?, &options.profile).map(|()| name.into()),
            ISO => iso(&options.profile).map(|()| name.into()),
            _ => wasm(&options.profile).map(|()| name.into()),
        };
        let file = path(&file?);
        println!("{} ({} bytes)", file.display(), file.metadata()?.len());
    }
    release::write_checksums(&path(""))
}

fn archive(embcc: &Compiler, profile: &str) -> Result<String> {
    release::write_archive(&[embcc.command().program().as_ref(), &embrun(profile)?], &path(""))
}

/// Builds `package`, with its panic handler, as a finished library. `cargo` is a `cargo rustc`.
fn finish(cargo: &mut Command, package: &str, crate_type: &str, profile: &str) -> Result<()> {
    cargo.args([
        "--package",
        package,
        "--features",
        "program",
        "--crate-type",
        crate_type,
        "--profile",
        profile,
    ]);
    ensure!(
        cargo.args(["--", "-Cpanic=abort", "-Cstrip=symbols"]).status()?.success(),
        "cannot build {package}"
    );
    Ok(fs::create_dir_all(path(""))?)
}

fn static_library(package: &str, profile: &str) -> PathBuf {
    compiler::built(&folders::target(), profile).join(format!("lib{}.a", package.replace('-', "_")))
}

/// The profile in which [`EMBX`] is built when the others are built in `profile`.
fn for_device(profile: &str) -> &str {
    if profile == "release" { "device" } else { profile }
}

/// What `embcc ld` needs, besides an output, to link [`EMBX`].
pub fn embx_link_arguments(profile: &str) -> Vec<OsString> {
    let options = ["--embx", "--cap=filesystem", "--gc-sections", "--strip-all", "-T"].map(OsString::from);
    let inputs =
        [repository("hosts/emblink/program.ld"), static_library("embcc-emblink", for_device(profile))];
    options.into_iter().chain(inputs.map(OsString::from)).collect()
}

pub fn embx(embcc: &Compiler, profile: &str) -> Result<()> {
    embx_with(&[], &path(EMBX), embcc, profile)
}

/// `features` are Cargo's options.
pub fn embx_with(features: &[&str], output: &Path, embcc: &Compiler, profile: &str) -> Result<()> {
    finish(cargo().arg("rustc").args(features), "embcc-emblink", "staticlib", for_device(profile))?;
    let link = embcc.command().arg("ld").args(embx_link_arguments(profile)).arg("-o").arg(output);
    link.run_tool(&path("")).map(drop)
}

/// Builds what runs [`EMBX`] here, and gives its path.
pub fn embrun(profile: &str) -> Result<PathBuf> {
    let status = cargo().args(["build", "--package", "embrun", "--profile", profile]).status()?;
    ensure!(status.success(), "cannot build embrun");
    Ok(compiler::built(&folders::target(), profile).join("embrun"))
}

/// What any C compiler needs, besides an output, to link [`ISO`] against its own library.
pub fn iso_link_arguments(profile: &str) -> Vec<OsString> {
    let options = ["-O2", "-Wl,--gc-sections"].map(OsString::from);
    let inputs = [repository("hosts/iso/system.c"), static_library("embcc-iso", profile)];
    options.into_iter().chain(inputs.map(OsString::from)).collect()
}

pub fn iso(profile: &str) -> Result<()> {
    finish(cargo().arg("rustc"), "embcc-iso", "staticlib", profile)?;
    // Some systems harden by default, with calls that ISO C lacks.
    let plain = Compiler::new("cc").with_options(&["-fno-stack-protector", "-U_FORTIFY_SOURCE"]);
    plain.command().args(iso_link_arguments(profile)).args(["-o", ISO]).run_tool(&path("")).map(drop)
}

pub fn wasm(profile: &str) -> Result<()> {
    finish(&mut conda::cargo_for("rustc", WASM)?, "embcc-wasm", "cdylib", profile)?;
    let module = compiler::built(&conda::cross_target().join(WASM), profile).join("embcc_wasm.wasm");
    let copy = |source: &Path, name| fs::copy(source, path(name)).map(drop);
    copy(&module, WASM_MODULE)?;
    Ok(copy(&repository("hosts/wasm").join(WASM_RUNNER), WASM_RUNNER)?)
}
