//! The toolchain's identity, on small imitations of the repository and of a registry.

#[path = "../../build/identity.rs"]
mod identity;

use std::fs;
use std::path::Path;

const REPOSITORY: [&str; 3] = ["core/driver", "core/arch/x86_64", "lib"];

/// Lays out three crates in `folders`, with `line_end` in their sources, and then adds `more` to the last.
fn identity_of(name: &str, folders: [&str; 3], line_end: &str, more: &[(&str, &str)]) -> String {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("toolchain").join(name);
    if root.exists() {
        fs::remove_dir_all(&root).unwrap();
    }
    let write = |folder: &str, file: &str, text: &str| {
        let path = root.join(folder).join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.replace('\n', line_end)).unwrap();
    };
    for folder in folders {
        write(
            folder,
            "Cargo.toml",
            "name = \"embcc-driver\"\nembcc-lib.workspace = true\n[dependencies.embcc-x86_64]\n",
        );
        write(folder, "src/lib.rs", "mod one;\nmod two;\n");
    }
    more.iter().for_each(|(file, text)| write(folders[2], file, text));
    identity::of(&root.join(folders[0]), &mut |_| {}).unwrap()
}

#[test]
fn the_identity_follows_the_sources_and_nothing_else() {
    let original = identity_of("original", REPOSITORY, "\n", &[]);
    let packaged =
        ["driver", "x86_64", "lib"].map(|name| format!("embcc-{name}-{}", env!("CARGO_PKG_VERSION")));
    assert_eq!(identity_of("packaged", packaged.each_ref().map(String::as_str), "\n", &[]), original);
    assert_eq!(identity_of("windows", REPOSITORY, "\r\n", &[]), original);
    let litter = [("tests/a.rs", ""), ("src/lib.rs~", ""), ("src/.#lib.rs", ""), ("Cargo.lock", "")];
    assert_eq!(identity_of("littered", REPOSITORY, "\n", &litter), original);

    assert_ne!(identity_of("edited", REPOSITORY, "\n", &[("src/lib.rs", "mod one;\nmod too;\n")]), original);
    assert_ne!(identity_of("added", REPOSITORY, "\n", &[("include/target/empty.h", "")]), original);
}

#[test]
fn the_built_in_identity_is_that_of_the_repository() {
    let identity = identity::of(env!("CARGO_MANIFEST_DIR").as_ref(), &mut |_| {}).unwrap();
    assert_eq!(embcc_driver::TOOLCHAIN_IDENTITY, identity);
}
