//! Reads what a page tells its reader to do. `docs/testing.md` has the conventions.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::folders;

/// The comments that excuse a command from being run.
const EXCUSES: [&str; 2] = ["# needs ", "# slow"];
const FIGURES_VARY: &str = "# figures vary";

#[derive(Debug, PartialEq)]
pub enum Step {
    File { name: String, text: String },
    Command(Command),
    Excused(String),
}

#[derive(Debug, PartialEq)]
pub struct Command {
    pub text: String,
    /// Its output and its diagnostics, if the page is a transcript.
    pub shown: Option<String>,
    pub figures_vary: bool,
}

pub fn read(path: &Path) -> Result<Vec<Step>> {
    steps(&folders::read_text(path)?).with_context(|| path.display().to_string())
}

/// The text outside the fences, and each fenced block with its language on its first line.
pub fn prose_and_blocks(page: &str) -> (impl Iterator<Item = &str>, impl Iterator<Item = &str>) {
    (page.split("```").step_by(2), page.split("```").skip(1).step_by(2))
}

fn steps(page: &str) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for block in prose_and_blocks(page).1 {
        let (language, text) = block.split_once('\n').context("a fence is not alone on its line")?;
        match (language, file_name(text)) {
            (_, Some(name)) => steps.push(Step::File { name: name.into(), text: text.into() }),
            ("sh", _) => steps.extend(commands(text)),
            ("console", _) => steps.extend(transcript(text)?),
            _ => ensure!(!text.starts_with("$ "), "a transcript is not marked as `console`: {text}"),
        }
    }
    Ok(steps)
}

/// The name in a first line such as `// main.c`.
fn file_name(text: &str) -> Option<&str> {
    match Vec::from_iter(text.lines().next()?.split(' '))[..] {
        ["//" | "#" | ";", name] | ["/*", name, "*/"] if name.contains('.') || name == "Makefile" => {
            Some(name)
        }
        _ => None,
    }
}

/// An excuse on the first line covers the whole block.
fn commands(text: &str) -> Vec<Step> {
    let all_are_excused = EXCUSES.iter().any(|excuse| text.starts_with(excuse));
    let joined = text.replace("\\\n", "");
    let lines = joined.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| if all_are_excused { Step::Excused(line.into()) } else { step(line, None) }).collect()
}

fn transcript(text: &str) -> Result<Vec<Step>> {
    let text = text.strip_prefix("$ ").context("a transcript does not start with a command")?;
    let entries = text.split("\n$ ").map(|entry| entry.split_once('\n').unwrap_or((entry, "")));
    Ok(entries.map(|(command, shown)| step(command, Some(shown.into()))).collect())
}

fn step(text: &str, shown: Option<String>) -> Step {
    if EXCUSES.iter().any(|excuse| text.contains(excuse)) {
        return Step::Excused(text.into());
    }
    Step::Command(Command { text: text.into(), shown, figures_vary: text.contains(FIGURES_VARY) })
}

#[cfg(test)]
mod tests {
    use super::{Step, step, steps};

    #[test]
    fn a_page_gives_its_files_and_commands_in_order() {
        let page = "```c\n// a.c\nint a;\n```\n```c\nint b;\n```\n```sh\none \\\n two\nflash # needs a board\n```\n\
                    ```sh\n# slow\nall\n```\n```console\n$ quiet\n$ loud\nsaid\n```\n";
        let expected = [
            Step::File { name: "a.c".into(), text: "// a.c\nint a;\n".into() },
            step("one  two", None),
            Step::Excused("flash # needs a board".into()),
            Step::Excused("all".into()),
            step("quiet", Some("".into())),
            step("loud", Some("said\n".into())),
        ];
        assert_eq!(steps(page).unwrap(), expected);
        assert!(steps("```\n$ unmarked\n```").is_err());
    }
}
