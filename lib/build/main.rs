//! Embeds the library's files and indexes them by include name and by symbol.
//!
//! A C file in a folder named `generic` is a template. It yields one member for each floating type,
//! in which `NAME(sin)` is `sinf`, `sin` or `sinl`; any ordinary member overrides those.
//!
//! The runtime's templates yield one member for each of GCC's machine modes in [`MODES`], in which
//! `MODE(__add, 3)` is `__addsf3` and so on. The member is empty on a processor that lacks its mode.
//! `<stdbit.h>`'s suffixes serve as modes too, with no width.

mod storing;
mod symbols;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use symbols::{assembler_name, assembly_symbol, c_symbol, name_around_mode};

const FOLDERS: [&str; 6] = ["arch", "include", "libc", "libm", "os", "runtime"];

/// The suffix of each floating type's functions, and the macro that selects the type in `real.h`.
const FLOATING_TYPES: [(&str, &str); 3] =
    [("f", "REAL_IS_FLOAT"), ("", "REAL_IS_DOUBLE"), ("l", "REAL_IS_LONG_DOUBLE")];

/// The folder of some templates, a mode that they serve, its width, and the condition for it to exist.
const MODES: &[(&str, &str, u32, &str)] = &[
    ("arch/aarch64/atomic/", "1", 8, "1"),
    ("arch/aarch64/atomic/", "2", 16, "1"),
    ("arch/aarch64/atomic/", "4", 32, "1"),
    ("arch/aarch64/atomic/", "8", 64, "1"),
    ("arch/aarch64/atomic/", "16", 128, "1"),
    ("libc/bits/", "uc", 0, "1"),
    ("libc/bits/", "us", 0, "1"),
    ("libc/bits/", "ui", 0, "1"),
    ("libc/bits/", "ul", 0, "1"),
    ("libc/bits/", "ull", 0, "1"),
    ("runtime/atomic/", "1", 8, "1"),
    ("runtime/atomic/", "2", 16, "1"),
    ("runtime/atomic/", "4", 32, "1"),
    ("runtime/atomic/", "8", 64, "1"),
    ("runtime/atomic/", "16", 128, "defined __SIZEOF_INT128__"),
    ("runtime/float/", "sf", 32, "1"),
    ("runtime/float/", "df", 64, "1"),
    ("runtime/float/", "tf", 128, "defined __FLT128_MANT_DIG__"),
    ("runtime/integer/", "si", 32, "1"),
    ("runtime/integer/", "di", 64, "1"),
    ("runtime/integer/", "ti", 128, "defined __SIZEOF_INT128__"),
];

/// The targets that a file serves. Sorts the most particular layer first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Layer {
    serves_any_system: bool,
    serves_any_architecture: bool,
    is_generic: bool,
    system: Option<String>,
    architecture: Option<String>,
}

impl Layer {
    fn of(path: &str) -> Self {
        let parts: Vec<&str> = path.split('/').collect();
        let (system, architecture) = match parts[..] {
            ["os", system, machine, _, ..] if machine != "include" => (Some(system), Some(machine)),
            ["os", system, _, ..] => (Some(system), None),
            ["arch", machine, ..] => (None, Some(machine)),
            _ => (None, None),
        };
        Self {
            serves_any_system: system.is_none(),
            serves_any_architecture: architecture.is_none(),
            is_generic: parts.contains(&"generic"),
            system: system.map(String::from),
            architecture: architecture.map(String::from),
        }
    }
}

/// The path of the file that provides each name in each layer.
#[derive(Default)]
struct Table(BTreeMap<(String, Layer), String>);

impl Table {
    fn add(&mut self, name: &str, path: &str) {
        if let Some(other) = self.0.insert((name.into(), Layer::of(path)), path.into()) {
            assert!(other == path, "both {other} and {path} provide {name}");
        }
    }

    fn write(&self, table_name: &str, paths: &[&String], output: &mut String) -> std::fmt::Result {
        writeln!(output, "static {table_name}: &[Entry] = &[")?;
        for ((name, _), path) in &self.0 {
            let file = paths.partition_point(|other| *other < path);
            writeln!(output, "Entry {{ name: {name:?}, file: {file} }},")?;
        }
        writeln!(output, "];")
    }
}

#[derive(Default)]
struct Index {
    sources: BTreeMap<String, String>,
    headers: Table,
    private_headers: Table,
    symbols: Table,
    /// Machines, each with a portable folder that it does without.
    unsuited: BTreeSet<(String, String)>,
}

/// Each folder in `arch` has a Cargo feature of its name.
fn is_for_absent_machine(path: &str) -> bool {
    Layer::of(path).architecture.is_some_and(|machine| {
        Path::new("arch").join(&machine).is_dir()
            && env::var_os(format!("CARGO_FEATURE_{}", machine.to_uppercase())).is_none()
    })
}

impl Index {
    fn add_folder(&mut self, folder: &str) -> std::io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let path = format!("{folder}/{}", entry?.file_name().to_string_lossy());
            if is_for_absent_machine(&path) {
                continue;
            } else if Path::new(&path).is_dir() {
                self.add_folder(&path)?;
            } else if let Some(machine) =
                path.strip_prefix("arch/").and_then(|rest| rest.strip_suffix("/unsuited.txt"))
            {
                let list = fs::read_to_string(&path)?;
                self.unsuited.extend(
                    list.lines().filter_map(|line| Some((machine.into(), line.split_once(": ")?.0.into()))),
                );
            } else if [".c", ".h", ".s", ".S"].iter().any(|extension| path.ends_with(extension)) {
                // Line ends must not depend on how the repository was checked out.
                self.add_file(&path, fs::read_to_string(&path)?.replace("\r\n", "\n"));
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: &str, source: String) {
        let file_name = path.rsplit('/').next().unwrap_or(path);
        if let Some((_, name)) = path.split_once("include/") {
            self.headers.add(name, path);
        } else if path.ends_with(".h") {
            self.private_headers.add(file_name, path);
        } else if Layer::of(path).is_generic {
            self.add_template(path, file_name, &source);
        } else if MODES.iter().any(|(folder, ..)| path.starts_with(folder)) {
            self.add_runtime_template(path, &source);
        } else {
            let scan = if path.ends_with(".c") { c_symbol } else { assembly_symbol };
            for name in source.lines().filter_map(scan) {
                self.symbols.add(assembler_name(name, &source).unwrap_or(name), path);
            }
        }
        self.sources.insert(path.into(), source);
    }

    fn add_template(&mut self, path: &str, file_name: &str, source: &str) {
        let include_name = format!("generic/{file_name}");
        self.private_headers.add(&include_name, path);
        for (suffix, selector) in FLOATING_TYPES {
            let type_name = selector.trim_start_matches("REAL_IS_").to_lowercase();
            let member = format!("{}.{type_name}.c", path.trim_end_matches(".c"));
            for symbol in source.lines().filter_map(c_symbol) {
                self.symbols.add(&format!("{symbol}{suffix}"), &member);
            }
            self.sources.insert(member, format!("#define {selector}\n#include \"{include_name}\"\n"));
        }
    }

    fn add_runtime_template(&mut self, path: &str, source: &str) {
        self.private_headers.add(path, path);
        for (_, mode, width, condition) in MODES.iter().filter(|(folder, ..)| path.starts_with(folder)) {
            let member = format!("{}.{mode}.c", path.trim_end_matches(".c"));
            for (prefix, suffix) in source.lines().filter_map(name_around_mode) {
                self.symbols.add(&format!("{prefix}{mode}{suffix}"), &member);
            }
            let text = format!(
                "#if {condition}\n#define WIDTH {width}\n#define MODE(prefix, suffix) prefix##{mode}##suffix\n\
                 #include \"{path}\"\n#endif\n"
            );
            self.sources.insert(member, text);
        }
    }

    fn to_rust(&self, is_deflated: bool) -> Result<String, std::fmt::Error> {
        let (mut output, sources) =
            (String::new(), Vec::from_iter(self.sources.values().map(String::as_str)));
        let stored =
            if is_deflated { storing::deflated(&sources, &mut output)? } else { storing::plain(&sources) };
        writeln!(output, "static FILES: [File; {}] = [", sources.len())?;
        for (path, stored) in self.sources.keys().zip(stored) {
            let Layer { system, architecture, .. } = Layer::of(path);
            writeln!(
                output,
                "File {{ path: {path:?}, layer: &({system:?}, {architecture:?}), stored: {stored} }},"
            )?;
        }
        writeln!(output, "];")?;
        writeln!(output, "static UNSUITED: &[(&str, &str)] = &{:?};", Vec::from_iter(&self.unsuited))?;
        let paths: Vec<&String> = self.sources.keys().collect();
        self.headers.write("HEADERS", &paths, &mut output)?;
        self.private_headers.write("PRIVATE_HEADERS", &paths, &mut output)?;
        self.symbols.write("SYMBOLS", &paths, &mut output)?;
        Ok(output)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut index = Index::default();
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        index.add_folder(folder)?;
    }
    let is_deflated = env::var("OPT_LEVEL")? == "z";
    println!("cargo::rustc-check-cfg=cfg(deflated)");
    if is_deflated {
        println!("cargo::rustc-cfg=deflated");
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("index.rs"), index.to_rust(is_deflated)?)?)
}
