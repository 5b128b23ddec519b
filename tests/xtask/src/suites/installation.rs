//! Each way of installing must give a toolchain that works in an empty folder, with the sources gone.
//!
//! By default nothing new is compiled: the README's command and the archive reuse the build under test, and the crates
//! are only packed and looked into. `--full` builds each way from a clone of the last commit, and then deletes it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::compiler::Compiler;
use crate::folders::{self, repository};
use crate::options::Options;
use crate::process::{Invocation, Shell};
use crate::runner::Case;
use crate::{dist, release};

pub const PACKAGES: &[&str] = &["cmake", "git", "make", "qemu-system-arm"];

/// Runs with nothing of the machine's but QEMU, which `embcc run` finds in `emulator`.
const FIRST_USE: &str = r#"
    mkdir empty emulator; ln -s "$(command -v qemu-system-arm)" emulator; cd empty
    printf '#include <stdio.h>\nint main(void) { printf("%%s %%.1f\\n", "works", 2.5); }\n' >main.c
    PATH=$1:$PWD/../emulator
    embcc -O2 main.c -o main; ./main
    embcc -c main.c; embar rc libmain.a main.o; embar t libmain.a
    embcc --board=microbit -Os main.c -o main.elf; embpack main.elf main.hex; test -s main.hex
    embcc run --board=microbit -Os main.c
"#;

type Way = fn(&str, &mut Shell) -> Result<()>;

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let case = |(name, way): (&str, Way)| {
        let profile = options.profile.clone();
        Case::new(name.into(), move |shell| way(&profile, shell))
    };
    if options.full {
        let ways: [(_, Way); _] = [("git", from_git), ("crates", from_crates), ("archive", from_archive)];
        return Ok(ways.map(case).into());
    }
    let (embcc, profile) = (PathBuf::from(compiler.command().program()), options.profile.clone());
    Ok(vec![
        case(("readme", as_the_readme_says)),
        Case::new("crates".into(), check_crates),
        Case::new("archive".into(), move |shell| check_archive(&embcc, &profile, shell)),
    ])
}

fn script(text: &str) -> Invocation {
    long(Invocation::new("bash").args(["-eo", "pipefail", "-c", text, "bash"]))
}

fn cargo() -> Invocation {
    long(Invocation::new(env!("CARGO")))
}

fn long(command: Invocation) -> Invocation {
    command.time_limit(1800).memory_limit(None).file_size_limit(4 << 30)
}

/// Uses the programs in `prefix/bin`.
fn check_first_use(shell: &mut Shell) -> Result<()> {
    let output = shell.run(&script(FIRST_USE).arg(shell.folder.join("prefix/bin")))?;
    shell.expect_output(b"works 2.5\nmain.o\nworks 2.5\n", &output)
}

fn as_the_readme_says(profile: &str, shell: &mut Shell) -> Result<()> {
    let readme = folders::read_text(&repository("README.md"))?;
    let line = readme.lines().find(|line| line.starts_with("cargo install"));
    let command = line.and_then(|line| line.split('#').next()).context("the README installs nothing")?;
    let install = script(&format!(r#"cd "$1"; {command} --profile "$2" --root "$OLDPWD/prefix""#));
    shell.run(&install.arg(repository("")).arg(profile))?;
    check_first_use(shell)
}

/// Packs the crates of `workspace`, unpacks them in `crates` as a directory source, and gives their folders.
fn package(workspace: &Path, shell: &mut Shell) -> Result<Vec<PathBuf>> {
    let package =
        cargo().args(["package", "--locked", "--no-verify", "--allow-dirty", "--target-dir=packed"]);
    shell.run(&package.arg("--manifest-path").arg(workspace.join("Cargo.toml")))?;
    shell.run(&script(
        r#"mkdir -p crates
        for file in packed/package/*.crate; do
            tar -xf "$file" -C crates
            sum=$(sha256sum <"$file")
            echo "{\"files\": {}, \"package\": \"${sum%% *}\"}" >"crates/$(basename "$file" .crate)/.cargo-checksum.json"
        done"#,
    ))?;
    let packed = folders::files(&shell.folder.join("packed/package"), "crate")?;
    Ok(packed.iter().map(|file| shell.folder.join("crates").join(folders::stem(file))).collect())
}

fn check_crates(shell: &mut Shell) -> Result<()> {
    let crates = package(&repository(""), shell)?;
    ensure!(crates.len() == release::count_published_crates()?, "not every crate was packed");
    crates.iter().try_for_each(|folder| check_crate(folder).with_context(|| folder.display().to_string()))?;
    // The library's sources are found by a build script, which would not miss one.
    let library = crates.iter().find(|folder| folders::stem(folder).starts_with("embcc-lib-"));
    let compare =
        Invocation::new("diff").args(["--recursive", "--brief", "--exclude=Cargo.*", "--exclude=.*"]);
    let compare = compare.arg("--exclude=README.md").arg(repository("lib"));
    shell.run(&compare.arg(library.context("the library was not packed")?)).map(drop)
}

/// A crate must say what it is, and hold its licences and each file that its sources name.
fn check_crate(folder: &Path) -> Result<()> {
    let manifest = folders::read_text(&folder.join("Cargo.toml"))?;
    for key in ["description", "license", "readme", "rust-version", "keywords", "categories"] {
        ensure!(manifest.contains(&format!("\n{key} = ")), "its manifest has no {key}");
    }
    for licence in release::LICENCES {
        let is_whole = folders::read(&folder.join(licence))? == folders::read(&repository(licence))?;
        ensure!(is_whole, "its {licence} is not the project's");
    }
    // Unit tests run only in the repository.
    for source in folders::files_below(folder, "rs")?.iter().filter(|path| !path.ends_with("tests.rs")) {
        let text = folders::read_text(source)?;
        let is_build_script = *source == folder.join("build.rs") || source.starts_with(folder.join("build"));
        // The driver's looks for the sources of the other crates, wherever they have been unpacked.
        let reads_outside = text.contains("\"../") && !source.ends_with("build/identity.rs");
        ensure!(!(is_build_script && reads_outside), "its build script reads outside it");
        let uses = ["include!(\"", "include_str!(\"", "include_bytes!(\"", "#[path = \""];
        for name in
            uses.iter().flat_map(|start| text.split(start).skip(1)).filter_map(|rest| rest.split('"').next())
        {
            let is_inside = source.with_file_name(name).canonicalize().is_ok_and(|it| it.starts_with(folder));
            ensure!(is_inside, "it lacks {name}, which {} needs", source.display());
        }
    }
    Ok(())
}

fn check_archive(embcc: &Path, profile: &str, shell: &mut Shell) -> Result<()> {
    let programs = [embcc, &dist::embrun(profile)?];
    for folder in ["dist", "again"] {
        release::write_archive(&programs, &shell.folder.join(folder))?;
        release::write_checksums(&shell.folder.join(folder))?;
    }
    use_archive(shell)
}

/// Unpacks what is in `dist`, which must be the same as what is in `again`, and tries each part.
fn use_archive(shell: &mut Shell) -> Result<()> {
    shell.run(&script(
        "cmp dist/SHA256SUMS again/SHA256SUMS
        (cd dist; sha256sum --check SHA256SUMS)
        mkdir prefix; tar -xf dist/*.tar.gz -C prefix --strip-components=1",
    ))?;
    check_first_use(shell)?;
    let output = shell.run(&script(
        r#"cd prefix/share
        ls doc/embcc/{LICENSE-MIT,LICENSE-APACHE,docs/getting-started.md,licenses/object/LICENSE-MIT} >&2
        grep -q '^#compdef .*embld' zsh/site-functions/_embcc; grep -q board= fish/vendor_completions.d/embcc.fish
        . bash-completion/completions/embld; complete -p embld
        ../bin/embcc --target=x86_64-emblink doc/embcc/examples/hello.c -o hello.embx; ../bin/embrun hello.embx
        echo 'project(first C)
        add_executable(main doc/embcc/examples/hello.c)' >CMakeLists.txt
        { cmake -B build --toolchain "$PWD/embcc/cmake/embcc.cmake"; cmake --build build; } >&2; build/main"#,
    ))?;
    shell.expect_output(b"complete -o default -F _embld embld\nHello, world!\nHello, world!\n", &output)
}

/// Clones the last commit, and returns a Cargo whose home is new and whose only source is the folder `crates`.
fn cargo_alone(profile: &str, shell: &mut Shell) -> Result<Invocation> {
    shell.run(&Invocation::new("git").args(["clone", "--quiet"]).arg(repository("")).arg("checkout"))?;
    shell.run(&cargo().args([
        "vendor",
        "--locked",
        "--versioned-dirs",
        "--manifest-path=checkout/Cargo.toml",
        "crates",
    ]))?;
    fs::create_dir(shell.folder.join("home"))?;
    // Debugging information would hold the checkout's path.
    let settings = format!(
        "source.crates-io.replace-with = 'here'\nsource.here.directory = 'crates'\nprofile.{profile}.debug = false\n"
    );
    shell.write("home/config.toml", settings)?;
    Ok(cargo().env("CARGO_HOME", shell.folder.join("home").to_string_lossy()))
}

fn remove_sources(shell: &mut Shell) -> Result<()> {
    shell.run(&Invocation::new("rm").args(["-rf", "checkout", "crates", "home", "packed"])).map(drop)
}

fn install(cargo: Invocation, profile: &str, shell: &mut Shell, source: &[String]) -> Result<()> {
    let install = cargo.args(["install", "--locked", "--root=prefix", "--profile", profile]).args(source);
    shell.run(&install.args(["embcc", "embrun"]))?;
    remove_sources(shell)?;
    check_first_use(shell)
}

fn from_git(profile: &str, shell: &mut Shell) -> Result<()> {
    let url = format!("--git=file://{}/checkout", shell.folder.display());
    install(cargo_alone(profile, shell)?, profile, shell, &[url])
}

fn from_crates(profile: &str, shell: &mut Shell) -> Result<()> {
    let cargo = cargo_alone(profile, shell)?;
    package(&shell.folder.join("checkout"), shell)?;
    fs::remove_dir_all(shell.folder.join("checkout"))?;
    install(cargo, profile, shell, &[])
}

/// Builds it twice, in folders of different names.
fn from_archive(profile: &str, shell: &mut Shell) -> Result<()> {
    cargo_alone(profile, shell)?;
    let build = script(
        r#"export CARGO_HOME=$PWD/home; unset CARGO_TARGET_DIR
        for result in dist again; do
            git clone --quiet checkout "for-$result"
            (cd "for-$result"; cargo xtask dist archive --profile "$1")
            mv "for-$result/target/dist" "$result"; rm -rf "for-$result"
        done"#,
    );
    shell.run(&build.arg(profile))?;
    remove_sources(shell)?;
    use_archive(shell)
}
