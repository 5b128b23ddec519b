//! AVR's own elementary functions, against the host's in double precision.

use anyhow::{Context, Result, bail, ensure};

use super::FOLDER;
use crate::compiler::Compiler;
use crate::folders::repository;
use crate::options::Options;
use crate::platform;
use crate::runner::Case;

/// Random arguments for each function, unless `--count` says.
const SAMPLES: u64 = 150;

pub fn case(compiler: &Compiler, options: &Options) -> Case {
    let (compiler, samples) = (compiler.clone(), options.count.unwrap_or(SAMPLES));
    Case::new("accuracy".into(), move |shell| {
        let run = platform::AVR[1].run(&compiler, [repository(&format!("{FOLDER}/accuracy.c"))]);
        let run =
            run.args(["-Os".into(), format!("-DSAMPLES={samples}")]).time_limit(20 + samples as u32 / 100);
        let text = String::from_utf8(shell.run(&run)?)?;
        ensure!(text.lines().count() as u64 > 20 * samples, "results are missing");
        text.lines().try_for_each(|line| check(line).with_context(|| line.to_owned()))
    })
}

/// A line has a function, and the bits of two arguments and a result.
fn check(line: &str) -> Result<()> {
    let (name, numbers) = line.split_once(' ').context("no numbers")?;
    let numbers =
        numbers.split(' ').map(|bits| Ok(f64::from(f32::from_bits(u32::from_str_radix(bits, 16)?))));
    let [x, y, result] = numbers.collect::<Result<Vec<_>>>()?[..] else {
        bail!("three numbers are expected")
    };
    let (exact, bound) = expected(name, x, y)?;
    let rounded = f64::from(exact as f32);
    let is_same = rounded.to_bits() == result.to_bits() || exact.is_nan() && result.is_nan();
    let unit = (exact.abs().log2().floor().max(-126.0) - 23.0).exp2();
    let error = (result - exact).abs() / unit;
    ensure!(is_same || exact != 0.0 && error < bound, "{result:e} is {error} ulp from {exact:e}");
    Ok(())
}

/// The true value, and how many units in the last place a result that is not its nearest must be within.
fn expected(name: &str, x: f64, y: f64) -> Result<(f64, f64)> {
    let close = match name {
        "sqrt" => return Ok((x.sqrt(), 0.0)),
        "trunc" => return Ok((x.trunc(), 0.0)),
        "floor" => return Ok((x.floor(), 0.0)),
        "ceil" => return Ok((x.ceil(), 0.0)),
        "round" => return Ok((x.round(), 0.0)),
        "roundeven" => return Ok((x.round_ties_even(), 0.0)),
        "fmod" => return Ok((x % y, 0.0)),
        "pow" => return Ok((x.powf(y), 1.0 + x.powf(y).abs().log2().abs().min(150.0) / 16.0)),
        "sin" => x.sin(),
        "cos" => x.cos(),
        "tan" => x.tan(),
        "asin" => x.asin(),
        "acos" => x.acos(),
        "atan" => x.atan(),
        "atan2" => x.atan2(y),
        "hypot" => x.hypot(y),
        "exp" => x.exp(),
        "exp2" => x.exp2(),
        "exp10" => 10_f64.powf(x),
        "log" => x.ln(),
        "log2" => x.log2(),
        "log10" => x.log10(),
        _ => bail!("the function is unknown"),
    };
    Ok((close, 1.0))
}
