//! `-S` must tell the truth: its text, assembled by embcc or by GNU as, gives the object that `-c` gives.
//!
//! Assemblers order their tables differently and choose between a local symbol and its section, so each object
//! is reduced to sorted lines of what a linker would act on, and those are compared.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionFlags, SymbolSection};

use crate::compiler::{Compiler, Level};
use crate::folders;
use crate::options::Options;
use crate::process::{Invocation, Shell};
use crate::projects;
use crate::runner::Case;

const BYTES_PER_LINE: usize = 16;

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for platform in &options.platforms {
        ensure!(platform.is_linux(), "the corpus needs an operating system, which {} lacks", platform.name);
        cases.extend(cases_with(&platform.select(compiler), "aarch64-linux-gnu-as", options)?);
    }
    if options.platforms.is_empty() { cases_with(compiler, "as", options) } else { Ok(cases) }
}

pub fn cases_with(compiler: &Compiler, gnu_as: &'static str, options: &Options) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for &(name, fetch) in projects::ALL {
        let project = fetch()?;
        for source in project.sources() {
            for level in options.levels_or(Level::MAIN) {
                let (compile, assemble) = (project.compiler(compiler, level).arg(source), compiler.command());
                let name = format!("{name}/{} {level}", folders::stem(source));
                cases.push(Case::new(name, move |shell| check(compile, assemble, gnu_as, shell)));
            }
        }
    }
    Ok(cases)
}

fn check(compile: Invocation, assemble: Invocation, gnu_as: &str, shell: &mut Shell) -> Result<()> {
    shell.run(&compile.clone().args(["-c", "-o", "direct.o"]))?;
    shell.run(&compile.args(["-S", "-o", "text.s"]))?;
    let direct = describe(&shell.folder.join("direct.o"))?;
    for (assembler, output) in [(assemble.arg("-c"), "own.o"), (Invocation::new(gnu_as), "gnu.o")] {
        shell.run(&assembler.args(["text.s", "-o", output]))?;
        let assembled = describe(&shell.folder.join(output))?;
        (shell.expect_output(direct.as_bytes(), assembled.as_bytes()))
            .with_context(|| format!("{output} differs from direct.o"))?;
    }
    Ok(())
}

fn describe(path: &Path) -> Result<String> {
    let bytes = folders::read(path)?;
    let lines = object::File::parse(&*bytes).and_then(|file| description_lines(&file));
    Ok(lines.map_err(|error| anyhow!("{} is malformed: {error}", path.display()))?.join("\n"))
}

fn description_lines(file: &object::File) -> object::Result<Vec<String>> {
    let mut lines = Vec::new();
    for section in file.sections() {
        let (name, size) = (section.name()?, section.size());
        let SectionFlags::Elf { sh_flags: flags } = section.flags() else { continue };
        // GNU as adds empty sections and notes of its own, and encodes unwind tables its own way.
        if flags & u64::from(object::elf::SHF_ALLOC) == 0
            || size == 0
            || name.starts_with(".note")
            || name == ".eh_frame"
        {
            continue;
        }
        for (index, bytes) in section.data()?.chunks(BYTES_PER_LINE).enumerate() {
            lines.push(format!("bytes {name}+{:08x} {bytes:02x?}", index * BYTES_PER_LINE));
        }
        for (offset, relocation) in section.relocations() {
            let target = match relocation.target() {
                RelocationTarget::Symbol(index) => {
                    place(file, &file.symbol_by_index(index)?, relocation.addend())?
                }
                other => format!("{other:?}"),
            };
            lines.push(format!("relocation {name}+{offset:08x} {:?} {target}", relocation.flags()));
        }
        lines.push(format!(
            "section {name} size {size} flags {flags:#x} alignment {}",
            section.align().max(1)
        ));
    }
    for symbol in file.symbols().filter(|symbol| symbol.is_global() && !symbol.is_undefined()) {
        let (name, size, flags) = (symbol.name()?, symbol.size(), symbol.flags());
        lines.push(format!("symbol {name} at {} size {size} {flags:?}", definition(file, &symbol, 0)?));
    }
    lines.sort();
    Ok(lines)
}

/// What a relocation refers to: a global symbol by its name, a local one by where it is.
fn place(file: &object::File, symbol: &object::Symbol, addend: i64) -> object::Result<String> {
    if symbol.is_global() {
        Ok(format!("{}{addend:+}", symbol.name()?))
    } else {
        definition(file, symbol, addend)
    }
}

fn definition(file: &object::File, symbol: &object::Symbol, addend: i64) -> object::Result<String> {
    let offset = symbol.address().cast_signed().wrapping_add(addend);
    Ok(match symbol.section() {
        SymbolSection::Section(index) => format!("{}{offset:+}", file.section_by_index(index)?.name()?),
        other => format!("{other:?}{offset:+}"),
    })
}
