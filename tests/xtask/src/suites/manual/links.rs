//! What the pages point at must exist: other pages, their headings, and the paths of the repository.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::page::prose_and_blocks;
use crate::folders::{self, repository};

/// A path in backticks that starts with one of these is in the repository.
const FOLDERS: [&str; 9] =
    ["core/", "docs/", "examples/", "hosts/", "lib/arch/", "rt/", "selfhost/", "targets/", "tests/"];

pub fn check(pages: &[PathBuf]) -> Result<()> {
    let readme = folders::read_text(&repository("README.md"))?;
    let mut faults = Vec::new();
    for page in pages {
        let name = page.strip_prefix(repository(""))?.display().to_string();
        let text = folders::read_text(page)?;
        let prose: String = prose_and_blocks(&text).0.collect();
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        let broken = links.filter(|link| !leads_somewhere(page, link));
        let missing = prose.split('`').skip(1).step_by(2).filter(|code| is_missing_path(code));
        faults.extend(broken.chain(missing).map(|place| format!("{name} points at {place}")));
        if name != "README.md" && !readme.contains(&format!("]({name})")) {
            faults.push(format!("README.md has no link to {name}"));
        }
    }
    ensure!(faults.is_empty(), faults.join("\n"));
    Ok(())
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let path = if file.is_empty() { page.into() } else { page.with_file_name(file) };
    let has_anchor = |text: String| text.lines().filter_map(anchor_of).any(|found| found == anchor);
    if anchor.is_empty() { path.exists() } else { folders::read_text(&path).is_ok_and(has_anchor) }
}

fn anchor_of(line: &str) -> Option<String> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase();
    Some(
        title
            .replace(' ', "-")
            .replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), ""),
    )
}

/// A word in capitals, such as `NAME`, stands for any name.
fn is_missing_path(code: &str) -> bool {
    let is_literal = !code.contains(|letter: char| letter.is_ascii_uppercase() || " *{".contains(letter));
    is_literal && FOLDERS.iter().any(|folder| code.starts_with(folder)) && !repository(code).exists()
}
