//! Somebody else's C library: where its files are, and what a link with it takes besides the user's inputs.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{FileInfo, Host};
use embcc_link::Loading;
use embcc_targets::Processor;

use super::search::file_in;
use crate::{Input, LinkOptions, LinkerOptions, MacroOption, Options};

/// The versions of GCC whose folder of support libraries is looked for, the newest first.
const GCC_VERSIONS: core::ops::RangeInclusive<u32> = 7..=20;
/// Holds a picolibc for each of GCC's prefixes.
const PICOLIBC_FOLDER: &str = "/usr/lib/picolibc";
const PICOLIBC_SCRIPT: &str = "picolibc.ld";
/// The macros that choose picolibc's `printf` and `scanf` in a link, and what the names of those then start with.
const PICOLIBC_FORMATTERS: [(&str, &str); 3] = [
    ("PICOLIBC_INTEGER_PRINTF_SCANF", "__i_"),
    ("PICOLIBC_FLOAT_PRINTF_SCANF", "__f_"),
    ("PICOLIBC_DOUBLE_PRINTF_SCANF", "__d_"),
];

/// glibc, newlib, picolibc, avr-libc or a platform's SDK, in place of the built-in library.
#[derive(Clone, Debug, Default)]
pub struct SystemLibrary {
    /// `--sysroot`; empty for the system's own folders.
    pub root: String,
    /// Where its headers are.
    pub header_folders: Vec<String>,
    /// Where its start-up code and libraries are.
    pub library_folders: Vec<String>,
    /// Whether picolibc was asked for by name.
    pub is_picolibc: bool,
}

impl SystemLibrary {
    /// The library under `root`, or without one, where Debian and its like install that of the target.
    pub fn find(host: &dyn Host, processor: &Processor, root: Option<&str>) -> Result<Self, String> {
        let (target, name) = (processor.target, processor.target.gcc_name());
        let is_folder = |path: &String| host.probe(path) == Some(FileInfo::Folder);
        let installed = ["/usr/lib", PICOLIBC_FOLDER, "/usr"].map(|folder| format!("{folder}/{name}"));
        let root = match root {
            Some(root) if is_folder(&root.into()) => root.trim_end_matches('/').into(),
            Some(root) => return Err(format!("the sysroot '{root}' is not a folder")),
            None if target.multiarch().is_some() => String::new(),
            None => (installed.into_iter().find(|root| is_folder(&format!("{root}/include")))).ok_or_else(
                || format!("no C library for '{}' is installed; name one with --sysroot", target.triple),
            )?,
        };
        let existing = |folders: &[&str]| {
            let paths = folders.iter().map(|folder| format!("{root}/{}", folder.replace("NAME", name)));
            Vec::from_iter(paths.filter(is_folder))
        };
        let header_folders = existing(&[
            "usr/local/include",
            "usr/include/NAME",
            "usr/NAME/include",
            "usr/include",
            "include",
        ]);
        let library_folders = match target.multiarch() {
            Some(_) => {
                let own = existing(&["usr/lib/NAME", "lib/NAME", "usr/NAME/lib"]);
                [own, existing(&["usr/local/lib", "usr/lib64", "lib64", "usr/lib", "lib"])].concat()
            }
            None => {
                let mut variants = processor.multilibs().into_iter().map(|it| format!("{root}/lib/{it}"));
                variants.find(is_folder).into_iter().chain(existing(&["lib"])).collect()
            }
        };
        Ok(Self { root, header_folders, library_folders, is_picolibc: false })
    }

    /// As [`Self::find`], but it must be picolibc, which is then linked as its `picolibc.specs` has GCC do.
    pub fn picolibc(host: &dyn Host, processor: &Processor, root: Option<&str>) -> Result<Self, String> {
        let installed = format!("{PICOLIBC_FOLDER}/{}", processor.target.gcc_name());
        let root = root.unwrap_or(&installed);
        let found = Self::find(host, processor, Some(root)).ok();
        let found = found.filter(|library| file_in(host, &library.header_folders, "picolibc.h").is_some());
        let missing =
            || format!("picolibc is not in '{root}'; install it, or name its folder with --sysroot");
        Ok(Self { is_picolibc: true, ..found.ok_or_else(missing)? })
    }

    /// Puts its start-up code and libraries around `inputs`, and settles what kind of program is made.
    pub(crate) fn surround(
        &self,
        host: &dyn Host,
        options: &Options,
        link: &mut LinkOptions,
        inputs: &[Input],
    ) -> Result<Vec<Input>, String> {
        let customs = options.processor.bare_library();
        if link.linker.board.is_some() && !customs.knows_devices && !link.no_start_files {
            return Err("a board's start-up code needs the built-in library; with another, give your own and a script".into());
        }
        let (linker, hosted) = (&mut link.linker, options.target().multiarch());
        linker.search_folders.extend_from_slice(&self.library_folders);
        linker.sysroot.clone_from(&self.root);
        if linker.relocatable {
            return Ok(inputs.into());
        }
        // Its start-up code works only with a script like its own.
        let needs_script = linker.scripts.is_empty() && !link.no_start_files;
        if self.is_picolibc || needs_script && file_in(host, &self.library_folders, PICOLIBC_SCRIPT).is_some()
        {
            follow_picolibc_specs(linker, &options.preprocessor.macros);
        }
        let start = link.start_variant.as_ref().map_or(customs.start_file, |name| format!("crt0-{name}.o"));
        if !link.no_start_files {
            linker.entry = linker.entry.take().or(customs.entry.map(String::from));
            linker.undefined.extend(customs.start_up.iter().copied().map(String::from));
        }
        let (first, last, libraries): (&[&str], &[&str], &[&str]) = match hosted {
            None => (&[&start], &[], &customs.libraries),
            Some(_) if link.start_variant.is_some() => return Err("'--crt0' is for bare metal".into()),
            Some(name) => {
                // Programs ask for `-lgcc_s` and `-latomic`, and static glibc for GCC's unwinder.
                let folders = GCC_VERSIONS.rev().flat_map(|version| {
                    ["gcc", "gcc-cross"].map(|kind| format!("{}/usr/lib/{kind}/{name}/{version}", self.root))
                });
                linker.search_folders.extend({ folders }.find(|folder| host.probe(folder).is_some()));
                linker.loading = match linker.loading {
                    Loading::Plain if link.is_static => Loading::Static,
                    Loading::Plain if link.is_fixed => Loading::Dynamic,
                    Loading::Plain => Loading::PositionIndependent,
                    asked => asked,
                };
                match linker.loading {
                    Loading::Shared => (&["crti.o"], &["crtn.o"], &["c"]),
                    Loading::PositionIndependent => (&["Scrt1.o", "crti.o"], &["crtn.o"], &["c"]),
                    Loading::Static => (&["crt1.o", "crti.o"], &["crtn.o"], &["c", "gcc_eh"]),
                    _ => (&["crt1.o", "crti.o"], &["crtn.o"], &["c"]),
                }
            }
        };
        let find = |file: &str| file_in(host, &linker.search_folders, file);
        let start_files = |files: &[&str]| -> Result<Vec<Input>, String> {
            let missing = |file| {
                format!("the system's C library has no '{file}'; is its development package installed?")
            };
            let files = files.iter().filter(|_| !link.no_start_files);
            files.map(|file| find(file).map(Input::File).ok_or_else(|| missing(file))).collect()
        };
        let is_wanted = |name: &&&str| {
            !link.no_default_libraries && (**name == "c" || find(&format!("lib{name}.a")).is_some())
        };
        let libraries = libraries.iter().filter(is_wanted).map(|name| Input::Library((*name).into()));
        let modes = [Input::WholeArchive(false), Input::AsNeeded(false)];
        let all = start_files(first)?.into_iter().chain(inputs.iter().cloned()).chain(modes).chain(libraries);
        Ok(all.chain(start_files(last)?).collect())
    }
}

fn follow_picolibc_specs(linker: &mut LinkerOptions, macros: &[MacroOption]) {
    linker.collect_garbage = true;
    if linker.scripts.is_empty() {
        linker.scripts.push(PICOLIBC_SCRIPT.into());
    }
    let is_defined =
        |name: &str| macros.iter().any(|it| matches!(it, MacroOption::Define(text) if text == name));
    if let Some((_, prefix)) = PICOLIBC_FORMATTERS.into_iter().find(|(name, _)| is_defined(name)) {
        linker.definitions.extend(["vfprintf", "vfscanf"].map(|name| format!("{name}={prefix}{name}")));
    }
}

/// What to say of a header or a library that was not found, if the system's C library has it.
pub(crate) fn advice_on_file(host: &dyn Host, processor: &Processor, name: &str) -> Option<String> {
    let library = SystemLibrary::find(host, processor, None).ok()?;
    let path = file_in(host, &[library.header_folders, library.library_folders].concat(), name)?;
    Some(format!(
        "the system has '{path}'; to use its headers and libraries, give --libc=system and no board"
    ))
}
