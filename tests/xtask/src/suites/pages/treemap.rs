//! `embmap --html`, used as a person would use it.

use anyhow::{Result, ensure};

use super::{expect, photograph};
use crate::browser::Browser;
use crate::compiler::Compiler;
use crate::process::Shell;

const MARKUP_NAME: &str = "</script><img src=x onerror=alert(1)>";
const FILES: usize = 40;
const SYMBOLS_IN_FILE: usize = 500;

fn open(
    compiler: &Compiler,
    shell: &mut Shell,
    browser: &mut Browser,
    name: &str,
    inputs: &[String],
) -> Result<()> {
    shell.run(&compiler.command().args(["--board=mps2-an385", "-w", "-o", name]).args(inputs))?;
    shell.run(&compiler.command().args(["map", name, &format!("--html={name}.html")]))?;
    browser.open(&shell.folder.join(format!("{name}.html")))
}

pub fn page(compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    let browser = &mut Browser::start(&shell.folder)?;
    let source = format!(
        "#include <stdio.h>\nconst char odd[900] __asm__({MARKUP_NAME:?}) = {{1}};\nchar samples[3000];\n\
         int show(int index) {{ return printf(\"%f\", odd[index] * 0.5 + samples[index]); }}\n\
         int main(int count) {{ return show(count); }}"
    );
    shell.write("<b>.c", source)?;
    open(compiler, shell, browser, "small", &["<b>.c".into()])?;
    expect(browser, "#regions", "FLASH")?;
    browser.point_at("#map > .constants", MARKUP_NAME)?;
    expect(browser, "#details", "is referred to by showwhich is called by main")?;
    ensure!(browser.texts("img, b")?.is_empty(), "a name became markup");
    photograph(browser, "treemap")?;

    browser.click("#largest button", "libc")?;
    browser.click("#largest button", "format_float.c")?;
    ensure!(
        browser.texts("#trail button")? == ["small", "libc", "format_float.c"],
        "a click does not zoom in"
    );
    browser.press("Escape")?;
    ensure!(browser.texts("#trail button")? == ["small", "libc"], "Escape does not zoom out");
    browser.click("#ram", "RAM")?;
    browser.click("#by-section", "section")?;
    expect(browser, "#map > .group", ".bss")?;
    expect(browser, "#map > .zeros", "samples3,000")?;

    let mut inputs = vec![String::from("<b>.c")];
    for file in 0..FILES {
        let array = |index| {
            format!("const char table_{file}_{index}[{}] = {{1}};\n", 1 + (file + 1) * 300 / (index + 1))
        };
        inputs.push(format!("tables{file}.c"));
        shell.write(&inputs[file + 1], (0..SYMBOLS_IN_FILE).map(array).collect::<String>())?;
    }
    open(compiler, shell, browser, "large", &inputs)?;
    let tiles = browser.texts("#map > div")?.len();
    ensure!((FILES..FILES * SYMBOLS_IN_FILE / 4).contains(&tiles), "{tiles} tiles are drawn");
    photograph(browser, "treemap-large")?;
    browser.click("#map > div:not(.group)", " more")?;
    expect(browser, "#trail button", " more")?;
    browser.click("#search", "")?;
    "39_499".chars().try_for_each(|letter| browser.press(&letter.to_string()))?;
    ensure!(
        browser.texts("#map > .constants")? == ["table_39_49925"],
        "the filter does not find the last symbol"
    );
    Ok(())
}
