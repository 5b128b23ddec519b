//! Timing on a machine that does other things too.
//!
//! Noise only ever adds time, and it comes in spells. So the contenders take turns, round after round, and each
//! keeps its least figures.

use std::borrow::Borrow;
use std::fs::File;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

use crate::process::Invocation;

/// What one or more commands used.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub processor_seconds: f64,
    pub wall_seconds: f64,
    /// Linux counts this program's own peak, a few megabytes, as the least that a child can have.
    pub peak_megabytes: f64,
}

impl Cost {
    /// Of commands that run one after another, as with [`Self::add_run`].
    pub fn of(commands: impl IntoIterator<Item: Borrow<Invocation>>, folder: &Path) -> Result<Self> {
        let mut cost = Self::default();
        commands.into_iter().try_for_each(|command| cost.add_run(command.borrow(), folder))?;
        Ok(cost)
    }

    /// Runs a command in `folder` and adds what it used. Its output goes to the file `stdout` there.
    pub fn add_run(&mut self, invocation: &Invocation, folder: &Path) -> Result<()> {
        let mut command = invocation.unlimited(folder)?;
        command.env_remove("EMBCC_VERIFY").stdout(File::create(folder.join("stdout"))?);
        let start = Instant::now();
        let finished = command.spawn()?.wait4()?;
        self.wall_seconds += start.elapsed().as_secs_f64();
        ensure!(finished.status.success(), "`{invocation}` ended with {}", finished.status);
        self.processor_seconds += (finished.rusage.utime + finished.rusage.stime).as_secs_f64();
        self.peak_megabytes = self.peak_megabytes.max(finished.rusage.maxrss as f64 / f64::from(1 << 20));
        Ok(())
    }

    fn least(self, other: Self) -> Self {
        Self {
            processor_seconds: self.processor_seconds.min(other.processor_seconds),
            wall_seconds: self.wall_seconds.min(other.wall_seconds),
            peak_megabytes: self.peak_megabytes.min(other.peak_megabytes),
        }
    }
}

/// The least cost of each contender over `rounds` rounds.
pub fn contest<Contender>(
    contenders: &[Contender],
    rounds: u64,
    mut measure: impl FnMut(&Contender) -> Result<Cost>,
) -> Result<Vec<Cost>> {
    let mut least = contenders.iter().map(&mut measure).collect::<Result<Vec<_>>>()?;
    for _ in 1..rounds {
        for (contender, cost) in contenders.iter().zip(&mut least) {
            *cost = cost.least(measure(contender)?);
        }
    }
    Ok(least)
}
