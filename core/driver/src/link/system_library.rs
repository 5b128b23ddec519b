//! Somebody else's C library: where its files are, and what a link with it takes besides the user's inputs.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{FileInfo, Host};
use embcc_link::Loading;
use embcc_targets::Processor;

use crate::{Input, LinkOptions};

/// The versions of GCC whose folder of support libraries is looked for, the newest first.
const GCC_VERSIONS: core::ops::RangeInclusive<u32> = 7..=20;

/// glibc, newlib, picolibc or a platform's SDK, in place of the built-in library.
#[derive(Clone, Debug, Default)]
pub struct SystemLibrary {
    /// `--sysroot`; empty for the system's own folders.
    pub root: String,
    /// Where its headers are.
    pub header_folders: Vec<String>,
    /// Where its start-up code and libraries are.
    pub library_folders: Vec<String>,
}

impl SystemLibrary {
    /// The library under `root`, or without one, where Debian and its like install that of the target.
    pub fn find(host: &dyn Host, processor: &Processor, root: Option<&str>) -> Result<Self, String> {
        let (target, name) = (processor.target, processor.target.gcc_name());
        let is_folder = |path: &String| host.probe(path) == Some(FileInfo::Folder);
        let installed = ["/usr/lib", "/usr/lib/picolibc", "/usr"].map(|folder| format!("{folder}/{name}"));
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
        let own = existing(&["usr/lib/NAME", "lib/NAME", "usr/NAME/lib"]);
        let variant =
            processor.multilib().map(|folder| existing(&[&format!("lib/{folder}")])).unwrap_or_default();
        let library_folders = match target.multiarch() {
            Some(_) => [own, existing(&["usr/local/lib", "usr/lib64", "lib64", "usr/lib", "lib"])].concat(),
            None if variant.is_empty() => existing(&["lib"]),
            None => variant,
        };
        Ok(Self { root, header_folders, library_folders })
    }

    /// Puts its start-up code and libraries around `inputs`, and settles what kind of program is made.
    pub(crate) fn surround(
        &self,
        host: &dyn Host,
        processor: &Processor,
        link: &mut LinkOptions,
        inputs: &[Input],
    ) -> Result<Vec<Input>, String> {
        if link.linker.board.is_some() {
            return Err("a board's start-up code needs the built-in library; with another, give your own and a script".into());
        }
        let (linker, hosted) = (&mut link.linker, processor.target.multiarch());
        linker.search_folders.extend_from_slice(&self.library_folders);
        linker.sysroot.clone_from(&self.root);
        if linker.relocatable {
            return Ok(inputs.into());
        }
        let (first, last, libraries): (&[&str], &[&str], &[&str]) = match hosted {
            None => (&["crt0.o"], &[], &["c", "nosys"]),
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
        let find = |file: &str| super::search::file_in(host, &linker.search_folders, file);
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

/// What to say of a header or a library that was not found, if the system's C library has it.
pub(crate) fn advice_on_file(host: &dyn Host, processor: &Processor, name: &str) -> Option<String> {
    let library = SystemLibrary::find(host, processor, None).ok()?;
    let path =
        super::search::file_in(host, &[library.header_folders, library.library_folders].concat(), name)?;
    Some(format!(
        "the system has '{path}'; to use its headers and libraries, give --libc=system and no board"
    ))
}
