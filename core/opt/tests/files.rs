//! Runs passes over each `files/NAME.ir` and compares the result with `files/NAME.expected`.
//!
//! A file's first line is `; passes: NAME...`, or `; level: O0` (`O1`, `O2`, `Os`) for a whole pipeline. The second
//! may be `; machine: stepping` or `plain`. `UPDATE_EXPECT=1 cargo test -p embcc-opt --test files` rewrites the
//! expected files.
//!
//! Every pass must have a file of its name, which shows too that it can be left out and that it keeps what a
//! debugger needs.

mod machines;

use std::fs;
use std::path::{Path, PathBuf};

use embcc_base::{MemoryHost, OptLevel, Position};
use embcc_ir::text::{Detail, parse, print_module};
use embcc_ir::{Function, Inst, Module, Origin, Scope, SymbolId, Type, VariableData};
use embcc_opt::{Arrival, Optimizer, Options, Pass, run_passes};
use libtest_mimic::{Arguments, Failed, Trial};

type Unit = (Module, Vec<Function>);

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files")
}

/// Does to a unit what the first lines of `text` ask for.
fn optimize(text: &str, (mut module, functions): Unit, skipped: &[Pass]) -> Result<Unit, Failed> {
    let words: Vec<&str> = text.lines().next().unwrap_or_default().split_whitespace().collect();
    let machine = match text.lines().nth(1).and_then(|line| line.strip_prefix("; machine: ")) {
        None => machines::INDEXING,
        Some("stepping") => machines::STEPPING,
        Some("plain") => machines::PLAIN,
        Some(_) => return Err("unknown machine".into()),
    };
    let options = |level| Options {
        level,
        skipped: skipped.into(),
        verify: true,
        machine,
        watcher: Default::default(),
    };
    let host = MemoryHost::default();
    let functions = match words[..] {
        [";", "passes:", ref names @ ..] => {
            let passes: Option<Vec<Pass>> = names.iter().map(|name| Pass::named(name)).collect();
            run_passes(
                &mut module,
                functions,
                options(OptLevel::Speed),
                &passes.ok_or("unknown pass")?,
                &host,
            )?
        }
        [";", "level:", name] => {
            let levels = [
                ("O0", OptLevel::None),
                ("O1", OptLevel::Basic),
                ("O2", OptLevel::Speed),
                ("Os", OptLevel::Size),
            ];
            let (_, level) = levels.into_iter().find(|(known, _)| *known == name).ok_or("unknown level")?;
            let (mut optimizer, mut emitted) = (Optimizer::new(options(level)), Vec::new());
            for mut function in functions {
                if optimizer.add_function(&mut module, &mut function)? == Arrival::EmitNow {
                    emitted.push(function);
                }
            }
            emitted.extend(optimizer.finish(&mut module, &host, 1, None)?);
            emitted
        }
        _ => return Err("the first line must name passes or a level".into()),
    };
    Ok((module, functions))
}

fn code((module, functions): &Unit) -> String {
    print_module(module, functions, Detail::Code)
}

fn gives_expected(path: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(path)?;
    let (module, functions) = optimize(&text, parse(&text)?, &[])?;
    let detail = if text.contains(" holds ") { Detail::Origins } else { Detail::Code };
    expect_test::expect_file![path.with_extension("expected")]
        .assert_eq(&print_module(&module, &functions, detail));
    Ok(())
}

fn file_of(name: &str) -> Result<String, Failed> {
    let text = fs::read_to_string(folder().join(format!("{name}.ir"))).map_err(|_| "the pass has no file")?;
    let runs_it = text.lines().next().is_some_and(|line| line.split_whitespace().any(|word| word == name));
    if runs_it { Ok(text) } else { Err("the pass's file does not run it".into()) }
}

/// Skipping a pass must change the result, and to what a list without it gives.
fn can_be_left_out(name: &str) -> Result<(), Failed> {
    let (text, pass) = (file_of(name)?, Pass::named(name).ok_or("the pass is not found by its name")?);
    let skipping = code(&optimize(&text, parse(&text)?, &[pass])?);
    assert_ne!(skipping, code(&optimize(&text, parse(&text)?, &[])?));
    let without = text.replacen(&format!(" {name}"), "", 1);
    assert_eq!(skipping, code(&optimize(&without, parse(&text)?, &[])?));
    Ok(())
}

/// Gives each instruction a position of its own, counted from 1, and each value a variable declared there. Gives
/// the function and the type of each.
fn annotate((module, functions): &mut Unit) -> Vec<(SymbolId, Type)> {
    let (name, mut sources) = (module.names.intern(b"v"), Vec::new());
    for function in functions {
        for value in function.all_insts().collect::<Vec<_>>() {
            sources.push((function.symbol, function.ty(value)));
            let origin = Origin { position: Position(sources.len() as u32), ..function.origin(value) };
            function.set_origin(value, origin);
            if function.ty(value) != Type::Void {
                let variable = function.variables.push(VariableData::new(name, origin));
                function.value_names[value] = variable.into();
            }
        }
    }
    sources
}

/// The function whose text a scope is in.
fn owner(function: &Function, mut scope: Scope) -> SymbolId {
    while function.scopes[scope].inlined.is_none() && scope != Scope::ROOT {
        scope = function.scopes[scope].parent;
    }
    function.scopes[scope].inlined.map_or(function.symbol, |call| call.callee)
}

/// With and without positions and variables the code must be the same. Each instruction must then have a position
/// and an inlining chain that agree, and a variable may be gone only if its value is.
fn keeps_origins(name: &str) -> Result<(), Failed> {
    let text = file_of(name)?;
    let mut annotated = parse(&text)?;
    let sources = annotate(&mut annotated);
    let result = optimize(&text, annotated, &[])?;
    assert_eq!(code(&result), code(&optimize(&text, parse(&text)?, &[])?));
    let shown = print_module(&result.0, &result.1, Detail::Origins);
    for function in &result.1 {
        let declared_at =
            |value| Some(function.variables[function.value_names[value].expand()?].origin.position);
        for value in function.all_insts() {
            let Origin { position, scope } = function.origin(value);
            let &(source, ty) =
                sources.get((position.0 as usize).wrapping_sub(1)).ok_or(format!("no position:\n{shown}"))?;
            assert_eq!(
                owner(function, scope),
                source,
                "the wrong inlining chain at {}:\n{shown}",
                position.0
            );
            let is_result = function.all_insts().any(|user| {
                function.operands(user).contains(&value) && function.origin(user).position != position
            });
            // A new phi borrows the position of its neighbour.
            let stands_for_source =
                is_result && function.ty(value) == ty && !matches!(function.inst(value), Inst::Phi { .. });
            let is_held = declared_at(value).is_some()
                || function.all_insts().any(|other| declared_at(other) == Some(position));
            assert!(is_held || !stands_for_source, "the variable of {} is lost:\n{shown}", position.0);
        }
    }
    Ok(())
}

fn main() -> std::io::Result<()> {
    let mut trials = Vec::new();
    for entry in fs::read_dir(folder())? {
        let path = entry?.path();
        if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".ir")) {
            trials.push(Trial::test(name.to_owned(), move || gives_expected(&path)));
        }
    }
    for name in Pass::names() {
        trials.push(Trial::test(format!("{name} has a file"), move || file_of(name).map(drop)));
        trials.push(Trial::test(format!("{name} can be left out"), move || can_be_left_out(name)));
        trials.push(Trial::test(format!("{name} keeps origins"), move || keeps_origins(name)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
