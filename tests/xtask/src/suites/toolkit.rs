//! EmbLinkOS's desktop applications: dynamic ELF programs, which `embrun` loads by the kernel's rules. They are part of
//! the suite `shared`.

use std::fs;
use std::path::Path;

use anyhow::Result;
use object::LittleEndian;
use object::elf::{FileHeader64, ProgramHeader64};
use object::read::elf::FileHeader;

use super::shared::words;
use crate::compiler::Compiler;
use crate::dist;
use crate::options::Options;
use crate::process::{Invocation, Shell};
use crate::runner::Case;

const LIBRARY: &str = "system/lib/libembk.so";

/// A name, whether GNU's tools make the library as they do the system's, and the application's options.
const VARIANTS: [(&str, bool, &str); 4] = [
    ("gnu", true, "-O2"),
    ("movable", true, "-O0 -fPIE -DTHEME"),
    ("whole", true, "-Oz -flto -Wl,--gc-sections"),
    ("ours", false, "-O2"),
];

/// A source, the rest of the command, and what the link must say.
const REFUSALS: [(&str, &str, &str); 7] = [
    ("", "-DTHEME %emblink/app.c system/lib/libembk.so", "cannot copy 'theme', which holds addresses"),
    ("", "-fPIE -pie %emblink/app.c system/lib/libembk.so", "only programs at fixed addresses"),
    ("", "%emblink/app.c libother.so", "loads no shared library but libembk.so"),
    ("int main(void) {}", "system/lib/libembk.so", "undefined symbol 'from_program'"),
    (
        "_Thread_local int each; int get(void) { return each; }",
        "-shared -Wl,-z,undefs",
        "no thread-local variables",
    ),
    (
        "void *pick(void) { return 0; } __attribute__((ifunc(\"pick\"))) void f(void);",
        "-shared",
        "no indirect functions",
    ),
    (
        "struct __attribute__((packed)) { char c; void *p; } s = {0, &s};",
        "-shared",
        "writes only aligned addresses",
    ),
];

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let (embrun, ours) =
        (dist::embrun(&options.profile)?, compiler.clone().with_options(&["--target=x86_64-emblink"]));
    let mut cases = Vec::new();
    for (name, is_gnu, flags) in VARIANTS {
        let (ours, embrun) = (ours.clone(), embrun.clone());
        cases.push(Case::new(format!("emblink/{name}"), move |shell| {
            make_library(&ours, is_gnu, shell)?;
            shell.run(&ours.command().args(words(&format!("{flags} %emblink/app.c {LIBRARY} -o app"))))?;
            expect_app_to_run(&embrun, shell)?;
            reverse_program_headers(&shell.folder.join("app"))?;
            expect_app_to_run(&embrun, shell)
        }));
    }
    cases.push(Case::new("emblink/refusals".into(), move |shell| refusals(&ours, &embrun, shell)));
    Ok(cases)
}

fn run_app(embrun: &Path) -> Invocation {
    Invocation::new(embrun).args(["--root=.", "app"])
}

fn expect_app_to_run(embrun: &Path, shell: &mut Shell) -> Result<()> {
    let output = shell.run(&run_app(embrun))?;
    shell.expect_output(b"dark 1.50 7\n", &output)
}

/// A linker script may put them in any order.
fn reverse_program_headers(path: &Path) -> Result<()> {
    let mut bytes = fs::read(path)?;
    let header = FileHeader64::<LittleEndian>::parse(&*bytes).map_err(anyhow::Error::msg)?;
    let (start, count) = (header.e_phoff(LittleEndian) as usize, header.e_phnum(LittleEndian).into());
    let (headers, _) = bytes[start..].as_chunks_mut::<{ size_of::<ProgramHeader64<LittleEndian>>() }>();
    headers[..count].reverse();
    Ok(fs::write(path, bytes)?)
}

fn make_library(ours: &Compiler, is_gnu: bool, shell: &mut Shell) -> Result<()> {
    fs::create_dir_all(shell.folder.join("system/lib"))?;
    let maker = if is_gnu {
        Invocation::new("gcc").args(["-nostdlib", "-Wl,--hash-style=sysv"])
    } else {
        ours.command()
    };
    let line = format!("-O2 -fPIC -shared %emblink/toolkit.c -Wl,-soname,libembk.so -o {LIBRARY}");
    shell.run(&maker.args(words(&line))).map(drop)
}

fn refusals(ours: &Compiler, embrun: &Path, shell: &mut Shell) -> Result<()> {
    make_library(ours, false, shell)?;
    shell.run(&ours.command().args(words("-shared %emblink/toolkit.c -o libother.so")))?;
    for (source, line, expected) in REFUSALS {
        shell.write("extra.c", source)?;
        shell.expect_refusal(&ours.command().arg("extra.c").args(words(line)), &[expected])?;
    }

    // The loader is as strict as the linker takes it to be.
    shell.write("bare.c", "int main(void) {}")?;
    shell.run(&ours.command().args(["bare.c", LIBRARY, "-Wl,--allow-shlib-undefined", "-o", "app"]))?;
    shell.expect_refusal(&run_app(embrun), &["undefined symbol 'from_program'"])?;
    shell.write(
        "local.c",
        "__attribute__((tls_model(\"initial-exec\"))) __thread int each; int get(void) { return each; }",
    )?;
    for (style, expected) in [("gnu", "DT_HASH"), ("sysv", "no relocation of type 18")] {
        let line = format!("-nostdlib -fPIC -shared local.c -Wl,--hash-style={style} -o {LIBRARY}");
        shell.run(&Invocation::new("gcc").args(words(&line)))?;
        shell.expect_refusal(&run_app(embrun), &[expected])?;
    }
    fs::remove_file(shell.folder.join(LIBRARY))?;
    shell.expect_refusal(&run_app(embrun), &["it needs /system/lib/libembk.so"])
}
