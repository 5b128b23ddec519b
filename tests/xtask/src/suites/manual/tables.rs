//! The tables of `docs/targets.md`, made from the target database. `UPDATE_EXPECT=1` rewrites them.

use anyhow::{Context, Result, ensure};
use embcc_targets::{BOARDS, Board, ExecutableFormat, Memory, TARGETS, Target};

use crate::folders::{self, repository};

const TARGETS_HEAD: &str = "| Target | Also spelt | Makes | Bytes in `int`, `long`, a pointer, `long double` |\n\
                            |---|---|---|---|\n";
const BOARDS_HEAD: &str = "| Board | Processor | Code | Data | QEMU's machine |\n|---|---|---|---|---|\n";

pub fn check() -> Result<()> {
    let path = repository("docs/targets.md");
    let page = folders::read_text(&path)?;
    let expected = with_rows(&page, TARGETS_HEAD, TARGETS.iter().copied().map(target_row).collect())?;
    let expected = with_rows(&expected, BOARDS_HEAD, BOARDS.iter().map(board_row).collect())?;
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        return Ok(std::fs::write(path, expected)?);
    }
    ensure!(
        page == expected,
        "docs/targets.md is out of date; run `UPDATE_EXPECT=1 cargo xtask manual tables`"
    );
    Ok(())
}

/// The page, with `rows` in place of those under `head`.
fn with_rows(page: &str, head: &str, rows: String) -> Result<String> {
    let (before, rest) = page.split_once(head).with_context(|| format!("no table starts with {head}"))?;
    let after: String = rest.split_inclusive('\n').skip_while(|line| line.starts_with('|')).collect();
    Ok([before, head, &rows, &after].concat())
}

fn target_row(target: &Target) -> String {
    let aliases = Vec::from_iter(target.aliases.iter().map(|alias| format!("`{alias}`"))).join(", ");
    let makes = match target.system.executable_format {
        _ if !target.can_link() => format!("{} objects", target.system.object_format.name()),
        ExecutableFormat::Embx if target.architecture.embx_machine.is_some() => "EMBX programs".into(),
        _ if target.system.is_bare => "firmware".into(),
        _ => "ELF programs".into(),
    };
    let model = target.data_model;
    let sizes =
        [model.int, model.long, model.pointer, model.long_double.0].map(|layout| layout.size.to_string());
    format!("| `{}` | {aliases} | {makes} | {} |\n", target.triple, sizes.join(", "))
}

fn board_row(board: &Board) -> String {
    let mut options = board.gcc_options();
    options.retain(|option| option.starts_with("-m"));
    let data = board.data.as_ref().map_or("after the code".into(), memory);
    let (name, code) = (board.name, memory(&board.code));
    format!("| `{name}` | `{}` | {code} | {data} | `{}` |\n", options.join(" "), board.emulated_as)
}

fn memory(memory: &Memory) -> String {
    let kib = f64::from(memory.length) / 1024.0;
    let size = if kib < 1024.0 { format!("{kib} KiB") } else { format!("{} MiB", kib / 1024.0) };
    format!("{size} at {:#x}", memory.origin)
}
