//! Firmware in QEMU: what every board promises, and then the other suites on its processors.
//!
//! By default those suites give a fixed sample, and with `--full` all that they have.

use anyhow::{Context, Result, ensure};

use super::{abi, programs, torture, trustzone};
use crate::compiler::{Compiler, Level};
use crate::folders::{self, repository};
use crate::options::Options;
use crate::platform::{self, Platform};
use crate::process::Shell;
use crate::runner::Case;

/// The sample takes one torture test in so many.
const TORTURE_STRIDE: usize = 151;
const SAMPLED_PROGRAMS: [&str; 7] =
    ["/division", "/qsort", "/setjmp", "/size/", "/switch", "/thread_local", "/varargs"];

type Check = fn(&Platform, &Compiler, &mut Shell) -> Result<()>;

const CHECKS: [(&str, Check); 4] =
    [("console", console), ("fault", fault), ("overflow", stack_overflow), ("hardware", hardware_image)];

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for platform in options.platforms_or(platform::ALL).into_iter().filter(|it| it.is_board()) {
        for (name, check) in CHECKS {
            let compiler = compiler.clone();
            cases.push(Case::new(format!("{}/{name}", platform.name), move |shell| {
                check(platform, &compiler, shell)
            }));
        }
        if !platform.name.starts_with("virt") {
            let compiler = compiler.clone();
            cases.push(Case::new(format!("{}/blink", platform.name), move |shell| {
                blink(platform, &compiler, shell)
            }));
        }
        let levels = options.levels_or(if options.full { Level::ALL } else { &[Level::Oz] });
        cases.extend(programs::cases_on(platform, "tests/firmware", compiler, &levels)?);
    }
    cases.extend(trustzone::cases(compiler, options));
    let levels = options.levels_or(if options.full { Level::FIRMWARE } else { &[Level::Oz] });
    let is_sampled =
        |case: &Case| options.full || SAMPLED_PROGRAMS.iter().any(|name| case.name.contains(name));
    for platform in options.platforms_or(platform::MAIN) {
        let stride = if options.full { 1 } else { TORTURE_STRIDE };
        cases.extend(torture::cases_on(platform, compiler, options)?.into_iter().step_by(stride));
        cases.extend(
            programs::cases_on(platform, programs::FOLDER, compiler, &levels)?.into_iter().filter(is_sampled),
        );
    }
    for platform in options.platforms_or(if options.full { platform::ROOMY } else { platform::MAIN }) {
        cases.extend(abi::cases_on(Some(platform), compiler, options, if options.full { 6 } else { 1 }));
    }
    Ok(cases)
}

/// Arguments and input reach the program, and its output and status come back.
fn console(platform: &Platform, compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    let source = r#"#include <stdio.h>
        int main(int count, char **words) { printf("%d %s|%s|%c\n", count, words[1], words[2], NEXT); return 42; }"#;
    // QEMU drops what this board's UART is sent before the program has turned it on.
    let next = if platform.name == "stm32f405" { "'x'" } else { "getchar()" };
    shell.write("main.c", source.replace("NEXT", next))?;
    shell.write("input", "x\n")?;
    let run =
        shell.attempt(&platform.run(compiler, ["main.c"]).args(["--", "a \"b\\", "-c"]).input("input"))?;
    ensure!(run.status.code() == Some(42) && run.stderr.is_empty(), "{}", run.describe());
    shell.expect_output(b"3 a \"b\\|-c|x\n", &run.stdout)
}

fn fault(platform: &Platform, compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    shell.write("main.c", "int main(void) { __builtin_trap(); }")?;
    let run = shell.attempt(&platform.run(compiler, ["main.c"]))?;
    let is_reported = run.stderr.starts_with("fault: ") && run.stderr.contains(" at pc 0x");
    ensure!(run.status.code() == Some(139) && is_reported, "{}", run.describe());
    Ok(())
}

fn stack_overflow(platform: &Platform, compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    shell.write("main.c", "int main(void) { volatile char local[200]; return main() + local[0]; }")?;
    let run = shell.attempt(&platform.run(compiler, ["main.c"]))?;
    let is_reported = run.stderr.starts_with("fault: stack overflow");
    ensure!(run.status.code() == Some(139) && is_reported, "{}", run.describe());
    Ok(())
}

/// The example builds, and the clock's interrupt is not silently lost to a handler of the program's.
pub(super) fn blink(platform: &Platform, compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    let build = || platform.select(compiler).command().arg("-Os");
    shell.run(&build().arg(repository("examples/firmware/blink.c")).args(["-o", "blink.hex"]))?;
    let handlers = ["SysTick_Handler", "TIMER2_IRQHandler", "__vector_11", "__vector_17"];
    let handlers = handlers.map(|name| format!("void {name}(void) {{}}\n")).concat();
    shell.write(
        "main.c",
        format!("#include <board.h>\n{handlers}int main(void) {{ return board_millis(); }}"),
    )?;
    shell.expect_refusal(&build().arg("main.c"), &["duplicate symbol"])
}

/// Only `embcc run` brings in semihosting.
fn hardware_image(platform: &Platform, compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    let source = repository("examples/firmware/ticks.c");
    let options = ["-Os".as_ref(), source.as_os_str(), "-Wl,-Map=map".as_ref()];
    let output = shell.run(&platform.run(compiler, options))?;
    shell.expect_output(&folders::read(&repository("tests/examples/ticks.stdout"))?, &output)?;
    let uses_semihosting =
        |shell: &Shell| folders::read_text(&shell.folder.join("map")).map(|map| map.contains("semihosting"));
    ensure!(uses_semihosting(shell)?, "the map does not show semihosting where it is used");
    shell.run(&platform.select(compiler).command().args(options)).context("for hardware")?;
    ensure!(!uses_semihosting(shell)?, "the image for hardware uses semihosting");
    Ok(())
}
