//! Referees and outside code, taken from Debian by package name.
//!
//! Programs are installed only when missing. Source packages need `deb-src` entries, which few systems have,
//! so apt gets a private copy of the system's sources with that one change, and a private state folder.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::folders;
use crate::process::Invocation;

/// What the unit tests and the unpacking of sources need. Each suite names its own packages too.
pub const TEST_PACKAGES: &[&str] = &[
    "binutils",
    "bzip2",
    "chromium",
    "clang-19",
    "cmake",
    "csmith",
    "dpkg-dev",
    "fonts-dejavu-core",
    "gcc",
    "gdb",
    "gdb-multiarch",
    "gcc-12-source",
    "gcc-arm-none-eabi",
    "gcc-mingw-w64-x86-64-win32",
    "gcc-riscv64-unknown-elf",
    "git",
    "graphviz",
    "libc6-dev",
    "libcsmith-dev",
    "libmpfr-dev",
    "lld-19",
    "llvm-19",
    "make",
    "nasm",
    "qemu-system-arm",
    "qemu-system-misc",
    "qemu-user",
    "tcc",
    "tcl",
    "xz-utils",
];

/// Installs those of `packages` that are missing.
pub fn install(packages: &[&str]) -> Result<()> {
    let root = Path::new("/");
    let installed = Invocation::new("dpkg-query")
        .args(["--show", "--showformat=${Package} ${db:Status-Status}\\n"])
        .run_tool(root)
        .with_context(|| format!("the tests need Debian, for its packages {}", packages.join(" ")))?;
    let is_missing = |name: &&str| !installed.lines().any(|line| line == format!("{name} installed"));
    let missing: Vec<&str> = packages.iter().copied().filter(is_missing).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let names = missing.join(" ");
    eprintln!("installing {names}");
    let is_root = Invocation::new("id").arg("-u").run_tool(root)?.trim() == "0";
    let apt = if is_root { Invocation::new("env") } else { Invocation::new("sudo").arg("env") }.args([
        "DEBIAN_FRONTEND=noninteractive",
        "apt-get",
        "-o",
        "DPkg::Lock::Timeout=300",
    ]);
    let advice = || format!("cannot install packages; as root, run `apt-get install {names}`");
    apt.clone().arg("update").run_tool(root).with_context(advice)?;
    apt.args(["install", "--yes", "--no-install-recommends"])
        .args(&missing)
        .run_tool(root)
        .with_context(advice)?;
    Ok(())
}

/// The source of `package`, with Debian's patches applied and then whatever `prepare` does to it.
pub fn source(package: &str, prepare: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let folder = folders::cached(&format!("source-{package}"), |folder| {
        install(&["dpkg-dev", "bzip2", "xz-utils"])?;
        eprintln!("fetching the source of {package}");
        // A cached index would go stale as Debian replaces versions, so one lasts for one day.
        let today = std::time::UNIX_EPOCH.elapsed()?.as_secs() / (24 * 60 * 60);
        let state = folders::cached(&format!("apt-{today}"), fetch_source_index)?;
        private_apt(&state).args(["source", "--download-only", "--only-source", package]).run_tool(folder)?;
        let descriptions = folders::files(folder, "dsc")?;
        let description = descriptions.first().context("apt fetched no .dsc file")?;
        Invocation::new("dpkg-source").arg("--extract").arg(description).arg("tree").run_tool(folder)?;
        prepare(&folder.join("tree"))
    })?;
    Ok(folder.join("tree"))
}

fn private_apt(state: &Path) -> Invocation {
    let places = [("Etc::SourceParts", "sources"), ("State::Lists", "lists"), ("Cache", "cache")];
    let settings = places.map(|(setting, name)| format!("-oDir::{setting}={}", state.join(name).display()));
    Invocation::new("apt-get").arg("-oDir::Etc::SourceList=/dev/null").args(settings)
}

fn fetch_source_index(state: &Path) -> Result<()> {
    for name in ["sources", "lists/partial", "cache"] {
        fs::create_dir_all(state.join(name))?;
    }
    let parts = Path::new("/etc/apt/sources.list.d");
    let mut files = [folders::files(parts, "list")?, folders::files(parts, "sources")?].concat();
    files.extend(folders::files(Path::new("/etc/apt"), "list")?);
    for file in files {
        let name = file.file_name().context("a listed file has a name")?;
        fs::write(state.join("sources").join(name), for_source_packages(&folders::read_text(&file)?))?;
    }
    // Other vendors' repositories may offer no sources; that matters only if none does.
    let update = private_apt(state).arg("update").unlimited(state)?.output()?;
    let has_index = |path: &PathBuf| path.to_string_lossy().contains("_source_Sources");
    ensure!(
        folders::entries(&state.join("lists"))?.iter().any(has_index),
        "apt found no index of source packages:\n{}",
        String::from_utf8_lossy(&update.stderr)
    );
    Ok(())
}

/// Turns a list of binary repositories, in the one-line or the deb822 format, into one of sources.
fn for_source_packages(list: &str) -> String {
    let convert = |line: &str| match line.trim_start().split_once(char::is_whitespace) {
        Some(("deb", rest)) => format!("deb-src {rest}\n"),
        Some((field, _)) if field.eq_ignore_ascii_case("Types:") => "Types: deb-src\n".into(),
        _ => format!("{line}\n"),
    };
    list.lines().map(convert).collect()
}

#[cfg(test)]
mod tests {
    use super::for_source_packages;

    #[test]
    fn both_formats_become_source_lists() {
        assert_eq!(for_source_packages("# deb a\ndeb [k=v] uri main"), "# deb a\ndeb-src [k=v] uri main\n");
        assert_eq!(for_source_packages("Types: deb\nURIs: deb\n"), "Types: deb-src\nURIs: deb\n");
    }
}
