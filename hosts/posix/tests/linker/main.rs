//! `embld`, `embar` and `embread` on objects from gcc, clang and rustc, with GNU's tools as referees.

#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

mod archives;
mod damage;
mod diagnostics;
mod embx;
#[path = "../folder/mod.rs"]
mod folder;
mod images;
mod programs;
mod riscv;
mod scripts;

use folder::Folder;

/// What the program made of `start.c` and the two `features` files prints.
const FEATURES_OUTPUT: &str = "preinit 200 300 default ctors main ~default ~200\n42\n";
const FEATURES_OBJECTS: &str = "start.o features.o features_other.o";

/// A folder that holds the files of `inputs/` as well as `files`.
fn with_inputs(name: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new(name, files);
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/linker/inputs")).unwrap() {
        let entry = entry.unwrap();
        std::fs::copy(entry.path(), folder.0.join(entry.file_name())).unwrap();
    }
    folder
}

/// A folder in which each of `sources` has been assembled to `NAME.o`.
fn assembled(name: &str, sources: &[(&str, &str)]) -> Folder {
    let folder = Folder::new(name, &[]);
    for (name, text) in sources {
        std::fs::write(folder.0.join(format!("{name}.s")), format!("{text}\n")).unwrap();
        folder.output(&format!("as --noexecstack {name}.s -o {name}.o"));
    }
    folder
}

/// Assembly for a program that exits with what `main` returns.
const START: &str = ".globl _start; _start: call main; mov %eax, %edi; mov $60, %eax; syscall";

impl Folder {
    /// Links with `arguments`, runs the program, and returns what it printed and then its status.
    #[track_caller]
    fn link_and_run(&self, arguments: &str) -> String {
        self.output(&format!("embld {arguments}; ./a.out || echo $?"))
    }
}
