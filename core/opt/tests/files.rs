//! Runs passes over each `files/NAME.ir` and compares the result with `files/NAME.expected`.
//!
//! A file's first line is `; passes: NAME...`, or `; level: O0` (`O1`, `O2`, `Os`) for a whole pipeline.
//! `UPDATE_EXPECT=1 cargo test -p embcc-opt --test files` rewrites the expected files.

use std::fs;
use std::path::Path;

use embcc_base::{MemoryHost, OptLevel};
use embcc_ir::text::{Detail, parse, print_module};
use embcc_opt::{Arrival, Optimizer, Options, Pass, run_passes};
use libtest_mimic::{Arguments, Failed, Trial};

fn check(path: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(path)?;
    let (mut module, functions) = parse(&text)?;
    let words: Vec<&str> = text.lines().next().unwrap_or_default().split_whitespace().collect();
    let options = |level| Options { level, skipped: Vec::new(), verify: true, registers: 14 };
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
    let detail = if text.contains(" holds ") { Detail::Origins } else { Detail::Code };
    expect_test::expect_file![path.with_extension("expected")]
        .assert_eq(&print_module(&module, &functions, detail));
    Ok(())
}

fn main() -> std::io::Result<()> {
    let mut trials = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files"))? {
        let path = entry?.path();
        if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".ir")) {
            trials.push(Trial::test(name.to_owned(), move || check(&path)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
