//! The builds of EmbCC that the gate compares, and how each is started.

use std::path::Path;

use anyhow::Result;

use crate::compiler;
use crate::options::Options;
use crate::process::{Finished, Invocation, Shell};
use crate::{debian, dist, folders};

const EPOCH_NAME: &str = "SOURCE_DATE_EPOCH";

/// What serves a host's files, which decides what it can promise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum System {
    Posix,
    IsoC,
    EmbLinkOs,
    Node,
}

/// One way to run `embcc`.
#[derive(Clone)]
pub struct Host {
    pub name: &'static str,
    pub system: System,
    /// The program, or what runs it.
    launcher: Invocation,
    /// What `launcher` runs, after its own options.
    program: Option<&'static str>,
    /// Options of the compiler that must change nothing.
    pub options: &'static [&'static str],
}

impl Host {
    fn new(name: &'static str, system: System, launcher: Invocation) -> Self {
        Self { name, system, launcher: launcher.env(EPOCH_NAME, "1000000000"), program: None, options: &[] }
    }

    pub fn command(&self) -> Invocation {
        self.launcher.clone().args(self.program.map(dist::path)).time_limit(600)
    }

    /// The host with at most `megabytes` of heap.
    pub fn with_heap(&self, megabytes: u64) -> Self {
        let launcher = self.launcher.clone();
        let launcher = match self.system {
            System::Posix | System::IsoC => launcher.memory_limit(Some(megabytes << 20)),
            System::EmbLinkOs => launcher.arg(format!("--heap-limit={megabytes}M")),
            System::Node => launcher.arg(format!("--wasm-max-mem-pages={}", megabytes * 16)),
        };
        Self { launcher, ..self.clone() }
    }

    /// The host with no `SOURCE_DATE_EPOCH`.
    pub fn with_clock(&self) -> Self {
        Self { launcher: self.launcher.clone().env(EPOCH_NAME, ""), ..self.clone() }
    }

    /// Runs a command whose words are separated by spaces.
    pub fn attempt(&self, shell: &mut Shell, line: &str) -> Result<Finished> {
        shell.attempt(&self.command().args(line.split(' ')))
    }
}

/// The POSIX host on one thread is the reference.
pub struct Hosts {
    pub reference: Host,
    pub others: Vec<Host>,
}

impl Hosts {
    pub fn build(options: &Options) -> Result<Self> {
        let profile = &options.profile;
        debian::install(&["binutils", "gcc", "libc6-dev"])?;
        if Invocation::new("node").arg("--version").run_tool(Path::new("/")).is_err() {
            debian::install(&["nodejs"])?;
        }
        dist::wasm(profile)?;
        dist::iso(profile)?;
        let embcc = compiler::under_test(options)?;
        dist::embx(&embcc, profile)?;
        let embrun = Invocation::new(dist::embrun(profile)?);
        let folder = folders::scratch("gate-hosts")?;
        embcc.command().args(dist::iso_link_arguments(profile)).args(["-o", dist::ISO]).run_tool(&folder)?;

        let posix = |name, options| Host { options, ..Host::new(name, System::Posix, embcc.command()) };
        let run_by =
            |name, system, launcher, file| Host { program: Some(file), ..Host::new(name, system, launcher) };
        let others = vec![
            posix("posix-threads", &["-j5"]),
            Host::new("iso", System::IsoC, Invocation::new(dist::path(dist::ISO))),
            Host::new("iso-own-libc", System::IsoC, Invocation::new(folder.join(dist::ISO))),
            run_by("embx", System::EmbLinkOs, embrun.args(["--env", EPOCH_NAME]), dist::EMBX),
            // Node reserves more address space for a module than the tests are otherwise allowed.
            run_by("wasm", System::Node, Invocation::new("node").memory_limit(None), dist::WASM_RUNNER),
        ];
        Ok(Self { reference: posix("posix", &["-j1"]), others })
    }

    pub fn all(&self) -> impl Iterator<Item = &Host> {
        [&self.reference].into_iter().chain(&self.others)
    }

    pub fn on(&self, system: System) -> &Host {
        self.all().find(|host| host.system == system).expect("every system has a host")
    }
}
