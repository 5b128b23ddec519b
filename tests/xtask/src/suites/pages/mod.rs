//! What the tools write for other programs to draw: pages, in Chromium, and graphs, in Graphviz.
//!
//! The pictures in `target/xtask/screenshots` are for a person to look at; no test compares them.

mod inspect;
mod treemap;

use anyhow::{Result, ensure};

use crate::browser::Browser;
use crate::compiler::Compiler;
use crate::options::Options;
use crate::process::Shell;
use crate::runner::Case;

pub const PACKAGES: &[&str] = &["chromium", "fonts-dejavu-core", "graphviz"];

type Check = fn(&Compiler, &mut Shell) -> Result<()>;

const CHECKS: &[(&str, Check)] =
    &[("inspect", inspect::page), ("treemap", treemap::page), ("graphs", inspect::graphs)];

pub fn cases(compiler: &Compiler, _: &Options) -> Result<Vec<Case>> {
    let case = |&(name, check): &(&str, Check)| {
        let compiler = compiler.clone();
        Case::new(name.into(), move |shell| check(&compiler, shell))
    };
    Ok(CHECKS.iter().map(case).collect())
}

/// Some match of `selector` must hold `text`.
fn expect(browser: &mut Browser, selector: &str, text: &str) -> Result<()> {
    let found = browser.texts(selector)?;
    ensure!(found.iter().any(|it| it.contains(text)), "no `{selector}` holds {text:?}: {found:?}");
    Ok(())
}

/// Takes a picture in light and one in dark, which must differ.
fn photograph(browser: &mut Browser, name: &str) -> Result<()> {
    let mut backgrounds = Vec::new();
    for (is_dark, theme) in [(true, "dark"), (false, "light")] {
        browser.prefer_dark(is_dark)?;
        backgrounds.push(browser.evaluate("getComputedStyle(document.body).backgroundColor")?);
        browser.screenshot(&format!("{name}-{theme}"))?;
    }
    ensure!(backgrounds[0] != backgrounds[1], "{name} ignores the system's theme");
    Ok(())
}
