//! `embcc inspect html`, used as a person would use it, and the graphs of `embcc inspect`.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{expect, photograph};
use crate::browser::Browser;
use crate::compiler::Compiler;
use crate::folders::{self, repository};
use crate::process::{Invocation, Shell};
use crate::projects;

/// A source whose path, text and names would all mean something as markup.
const MARKUP_PATH: &str = "<b>&amp;\"\\N'.c";
const MARKUP_NAME: &str = "</script><i>&lt;\\N\"";
const MARKUP_LINE: &str = "/* </script><!-- <script> <img src=x onerror=alert(1)> é 😀 */";

fn write_markup_source(shell: &Shell) -> Result<()> {
    let text = format!(
        "{MARKUP_LINE}\nint odd(int) __asm__({MARKUP_NAME:?});\nint odd(int constructor) {{ return constructor ? odd(constructor - 1) + 2 : 1; }}\n"
    );
    shell.write(MARKUP_PATH, text)
}

fn open(
    compiler: &Compiler,
    shell: &mut Shell,
    browser: &mut Browser,
    source: &Path,
    options: &str,
) -> Result<()> {
    let page =
        format!("{}.html", folders::stem(source).replace(|letter: char| !letter.is_alphanumeric(), ""));
    let command =
        compiler.command().args(["inspect", "html", "-o", &page]).arg(source).args(options.split(' '));
    shell.run(&command)?;
    browser.open(&shell.folder.join(page))
}

pub fn page(compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    let browser = &mut Browser::start(&shell.folder)?;
    shell.write("filter.c", folders::read(&repository("tests/pages/filter.c"))?)?;
    open(compiler, shell, browser, "filter.c".as_ref(), "-O2 --target=thumbv7m-none-eabi")?;
    by_mouse(browser).context("by mouse")?;
    by_keyboard(browser).context("by keyboard")?;
    every_operation_is_explained(browser)?;

    write_markup_source(shell)?;
    open(compiler, shell, browser, MARKUP_PATH.as_ref(), "-O1")?;
    ensure!(browser.evaluate("document.title")? == MARKUP_PATH, "the title is not the path");
    expect(browser, "#path", MARKUP_PATH)?;
    expect(browser, "#functions option", MARKUP_NAME)?;
    expect(browser, "#source .row", MARKUP_LINE)?;
    browser.point_at("#source .row", "return constructor")?;
    expect(browser, "#details", MARKUP_NAME)?;
    ensure!(browser.texts("img, i, h1 b")?.is_empty(), "text has become markup");

    let machine =
        projects::lua()?.library.into_iter().find(|path| path.ends_with("lvm.c")).context("no lvm.c")?;
    open(compiler, shell, browser, &machine, "-O2")?;
    large(browser).context("on lvm.c")
}

fn by_mouse(browser: &mut Browser) -> Result<()> {
    browser.click("#source .row", "total += filter->samples")?;
    expect(browser, "#functions option:checked", "average")?;
    browser.click("#source .row", "scaled = input")?;
    expect(browser, "#functions option:checked", "amplify")?;
    expect(browser, "#after .lit", "multiply")?;
    expect(browser, "#before .lit", "multiply")?;
    expect(browser, "#code .lit", "mul")?;
    expect(browser, "#details", "hoisted gain")?;
    ensure!(!browser.texts("#code .lit")?.concat().contains("report"), "another line's code is lit");

    // What came from an inlined function belongs to its own line and to that of the call.
    browser.point_at("#after .row", "negate")?;
    expect(browser, "#source .exact", "value < -limit")?;
    expect(browser, "#source .lit", "clamp(scaled")?;
    expect(browser, "#details", "Zero less the operand")?;

    browser.point_at("#code .row", "bl report")?;
    expect(browser, "#source .exact", "report(&copy)")?;
    expect(browser, "#details", "4 bytes: ff f7 fe ff")?;
    expect(browser, "#details", "Calls a function")?;

    browser.click("#steps button", "hoist")?;
    expect(browser, "#summary", "out of loops")?;
    ensure!(
        browser.texts("#after .moved")?.concat().contains("load @gain"),
        "the hoisted load is not marked"
    );
    browser.click("#steps button", "inline")?;
    expect(browser, "#before .removed", "call @clamp")?;
    expect(browser, "#after .added", "signed_greater")?;

    browser.point_at("#after .row", "multiply")?;
    expect(browser, "#details", "the variable scaled, has ")?;
    expect(browser, "#details .use", "signed_greater")?;
    ensure!(browser.texts("#after .marked")?.len() > 2, "the value's uses are not marked");
    photograph(browser, "inspect")?;
    browser.click("#theme", "")?;
    ensure!(
        browser.evaluate("getComputedStyle(document.body).colorScheme")? == "dark",
        "the theme did not change"
    );
    Ok(())
}

fn by_keyboard(browser: &mut Browser) -> Result<()> {
    let mut keys = |keys: &str, selector: &str, text: &str| {
        keys.split(' ').try_for_each(|key| browser.press(key))?;
        expect(browser, selector, text).with_context(|| format!("after {keys}"))
    };
    keys("Escape ,", "#functions option:checked", "average")?;
    keys(", ]", "#code", "no code of its own")?;
    keys(
        ". . [ [ [ [ [ [ [ [ [ [ [ [ [ [ [ [ [ [ [ [ [ [ [ [ [ [ [ [ [ [",
        "#steps [aria-current]",
        "lower",
    )?;
    keys("] n", "#before .cursor.removed", "slot")?;
    keys("Tab Home", "#after .cursor", "function @amplify")?;
    keys("End", "#after .cursor", "return")?;
    keys("ArrowUp", "#source .exact", "report(&copy)")?;
    keys("Home ArrowDown", "#after .cursor", "slot")?;
    keys("u", "#after .cursor", "store $")?;
    keys("b", "#before[hidden]", "")
}

/// The file that shows every construct of the IR has the kinds of instruction, and the table of keywords the rest.
fn every_operation_is_explained(browser: &mut Browser) -> Result<()> {
    let everything = folders::read_text(&repository("core/ir/tests/everything.ir"))?;
    let keywords = folders::read_text(&repository("core/ir/src/text/keywords.rs"))?;
    let operators = keywords.split_once("UnaryOp {").and_then(|(_, rest)| rest.split_once("MemoryOrder {"));
    let operators = operators.context("the table of keywords has moved")?.0.split('"').skip(1).step_by(2);
    let lines = everything.lines().filter_map(|line| line.strip_prefix("    ")).chain(operators);
    let lines = serde_json::to_string(&Vec::from_iter(lines))?;
    let words = format!("{lines}.filter(line => !/^\\w+ = /.test(line)).map(operationOf).filter(Boolean)");
    ensure!(
        browser.evaluate(&format!("new Set({words}).size"))?.as_u64() > Some(80),
        "operations were missed"
    );
    let unexplained = browser.evaluate(&format!("{words}.filter(word => !meaningOf(word)).join()"))?;
    ensure!(unexplained == "", "the glossary lacks {unexplained}");
    Ok(())
}

fn large(browser: &mut Browser) -> Result<()> {
    expect(browser, "#functions option:checked", "luaV_execute")?;
    ensure!(browser.evaluate("after.rows.length")?.as_u64() > Some(3000), "the function is not whole");
    browser.click("#steps button", "inline")?;
    for key in ["p", "p", "p"] {
        browser.press(key)?;
    }
    expect(browser, "#source .lit", "")?;
    ensure!(browser.texts(".row")?.len() < 400, "rows out of sight are in the document");
    photograph(browser, "inspect-large")
}

/// Graphviz must take each graph without a word, and draw the text that it was given.
pub fn graphs(compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    write_markup_source(shell)?;
    let filter = repository("tests/pages/filter.c");
    for (stage, source, texts) in [
        ("cfg", Path::new(MARKUP_PATH), &[MARKUP_NAME][..]),
        ("callgraph", MARKUP_PATH.as_ref(), &[MARKUP_NAME, &format!("{MARKUP_PATH}:3")]),
        ("cfg", filter.as_path(), &["amplify", "b0:", "yes", "no"]),
        ("callgraph", &filter, &["amplify", "clamp", "report"]),
    ] {
        shell.run(&compiler.command().args(["inspect", stage, "-o", "graph.dot"]).arg(source))?;
        let finished = shell.attempt(&Invocation::new("dot").args(["-Tjson", "graph.dot"]))?;
        ensure!(finished.stderr.is_empty(), "dot says: {}", finished.stderr);
        let mut pending = vec![serde_json::from_slice::<serde_json::Value>(&finished.success()?)?];
        let mut drawn = Vec::new();
        while let Some(value) = pending.pop() {
            drawn.extend(value["text"].as_str().map(String::from));
            pending.extend(
                value
                    .as_array()
                    .into_iter()
                    .flatten()
                    .chain(value.as_object().into_iter().flat_map(|it| it.values()))
                    .cloned(),
            );
        }
        let missing = texts.iter().find(|text| !drawn.iter().any(|it| it == *text));
        ensure!(missing.is_none(), "{stage} does not show {missing:?}: {drawn:?}");
    }
    Ok(())
}
