//! The real programs that the suites and benchmarks build: where each comes from, how it is built, and what
//! it is given to do.

pub mod aside;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::compiler::{Compiler, Level};
use crate::debian;
use crate::folders::{self, repository};
use crate::process::{Invocation, Shell};

/// Fetches a project's source and describes it.
pub type Fetch = fn() -> Result<Project>;

pub const ALL: &[(&str, Fetch)] =
    &[("sqlite", sqlite), ("lua", lua), ("zlib", zlib), ("bzip2", bzip2), ("cjson", cjson)];

/// The projects that compute for long enough to be timed.
pub const WITH_WORKLOAD: &[(&str, Fetch)] = ALL.split_at(4).0;

/// A library and the programs that use it.
pub struct Project {
    pub options: Vec<String>,
    pub library: Vec<PathBuf>,
    /// Each is linked with the library into a program of the same name.
    pub mains: Vec<PathBuf>,
    /// Runs that show whether a build is right.
    pub checks: Vec<Run>,
    /// Runs to time.
    pub workload: Vec<Run>,
}

/// One use of one of a project's programs.
pub struct Run {
    program: &'static str,
    arguments: Vec<String>,
    input: Option<PathBuf>,
    /// Where the output has timings too, the start of the one line that must not vary.
    result_line: Option<&'static str>,
}

/// The file in which a run finds the output of the one before it.
pub const PREVIOUS_OUTPUT: &str = "previous-output";

impl Run {
    fn new(program: &'static str, arguments: &[&str]) -> Self {
        let arguments = arguments.iter().map(|&argument| argument.into()).collect();
        Self { program, arguments, input: None, result_line: None }
    }

    fn reading(self, input: impl Into<PathBuf>) -> Self {
        Self { input: Some(input.into()), ..self }
    }

    /// The command, for the programs in the folder `build`.
    pub fn invocation(&self, build: &Path) -> Invocation {
        let invocation = Invocation::new(build.join(self.program)).args(&self.arguments).time_limit(60);
        match &self.input {
            Some(input) => invocation.input(input),
            None => invocation,
        }
    }

    /// The part of `output` on which all builds must agree.
    pub fn result<'output>(&self, output: &'output [u8]) -> Result<&'output [u8]> {
        let Some(start) = self.result_line else { return Ok(output) };
        let line = output.split(|&byte| byte == b'\n').find(|line| line.starts_with(start.as_bytes()));
        line.with_context(|| format!("{} printed no line that starts with `{start}`", self.program))
    }
}

impl Project {
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.library.iter().chain(&self.mains)
    }

    /// The start of a command that compiles one of the sources.
    pub fn compiler(&self, compiler: &Compiler, level: Level) -> Invocation {
        compiler.at(level).arg("-w").args(&self.options)
    }

    /// The command that turns `source` into its [`object()`].
    pub fn compile(&self, compiler: &Compiler, level: Level, source: &Path) -> Invocation {
        self.compiler(compiler, level).arg("-c").arg(source).args(["-o", &object(source)])
    }

    /// Leaves all the objects and programs in the shell's folder.
    pub fn build(&self, compiler: &Compiler, level: Level, shell: &mut Shell) -> Result<()> {
        for source in self.sources() {
            shell.run(&self.compile(compiler, level, source))?;
        }
        for main in &self.mains {
            let objects = [main].into_iter().chain(&self.library).map(|source| object(source));
            shell.run(&compiler.at(level).args(objects).args(["-lm", "-o", &folders::stem(main)]))?;
        }
        Ok(())
    }

    /// The folder of a build by another compiler, which is kept until it, an option or a source changes.
    pub fn peer_build(&self, peer: &Compiler, level: Level) -> Result<PathBuf> {
        let mut key = DefaultHasher::new();
        peer.version()?.hash(&mut key);
        for source in self.sources() {
            (self.compile(peer, level, source).to_string(), source.metadata()?.modified()?).hash(&mut key);
        }
        let name = format!("build-{}{level}-{:016x}", peer.name, key.finish());
        folders::cached(&name, |folder| self.build(peer, level, &mut Shell::new(folder)))
    }
}

/// The name of the object file that a build makes of `source`.
pub fn object(source: &Path) -> String {
    format!("{}.o", folders::stem(source))
}

fn in_folder(folder: &Path, stems: &str) -> Vec<PathBuf> {
    stems.split(' ').map(|stem| folder.join(format!("{stem}.c"))).collect()
}

fn include(folder: &Path) -> String {
    format!("-I{}", folder.display())
}

pub fn sqlite() -> Result<Project> {
    let folder = debian::source("sqlite3", |folder| {
        debian::install(&["gcc", "libc6-dev", "make", "tcl"])?;
        Invocation::new("sh").args(["configure", "--disable-tcl"]).run_tool(folder)?;
        Invocation::new("make").args(["sqlite3.c", "shell.c"]).run_tool(folder).map(drop)
    })?;
    let speedtest =
        |arguments| Run { result_line: Some("Verification Hash:"), ..Run::new("speedtest1", arguments) };
    let script = repository("tests/corpus/sqlite/queries.sql");
    Ok(Project {
        options: vec![
            "-DSQLITE_THREADSAFE=0".into(),
            "-DSQLITE_OMIT_LOAD_EXTENSION".into(),
            include(&folder),
        ],
        library: in_folder(&folder, "sqlite3"),
        mains: in_folder(&folder, "shell test/speedtest1"),
        checks: vec![
            Run::new("shell", &["-bail", "-init", "/dev/null", "test.db"]).reading(script),
            speedtest(&["--verify", "--size", "5", "speedtest.db"]),
            speedtest(&["--verify", "--memdb", "--size", "5", "--testset", "cte"]),
            speedtest(&["--verify", "--memdb", "--size", "5", "--testset", "fp"]),
        ],
        workload: vec![speedtest(&["--verify", "--memdb", "--size", "25"])],
    })
}

pub fn lua() -> Result<Project> {
    let folder = debian::source("lua5.4", |folder| {
        // Debian's patch includes this header, which Debian's own build generates.
        let header = folder.join("src/lua5.4-deb-multiarch.h");
        Ok(std::fs::write(header, "#define DEB_HOST_MULTIARCH \"none\"\n")?)
    })?
    .join("src");
    let mut library = folders::files(&folder, "c")?;
    library.retain(|source| !source.ends_with("lua.c") && !source.ends_with("luac.c"));
    let scripts = |relative| -> Result<Vec<Run>> {
        let scripts = folders::files(&repository(relative), "lua")?;
        Ok(scripts.iter().map(|script| Run::new("lua", &["-E", &script.to_string_lossy()])).collect())
    };
    Ok(Project {
        options: Vec::new(),
        library,
        mains: in_folder(&folder, "lua"),
        checks: scripts("tests/corpus/lua")?,
        workload: scripts("tests/bench/lua")?,
    })
}

/// Compresses `input` with the option `effort`, and expands the result again.
fn there_and_back(program: &'static str, effort: &str, input: &Path) -> [Run; 2] {
    [Run::new(program, &[effort]).reading(input), Run::new(program, &["-d"]).reading(PREVIOUS_OUTPUT)]
}

/// Eight megabytes of text.
fn large_text() -> Result<PathBuf> {
    Ok(sqlite()?.library.remove(0))
}

/// A library that is only compiled.
pub fn library_alone(options: Vec<String>, library: Vec<PathBuf>) -> Project {
    Project { options, library, mains: Vec::new(), checks: Vec::new(), workload: Vec::new() }
}

/// The core and IPv4, configured by `tests/bench/lwip`.
pub fn lwip() -> Result<Project> {
    let folder = debian::source("lwip", |_| Ok(()))?.join("src");
    let library =
        [folders::files(&folder.join("core"), "c")?, folders::files(&folder.join("core/ipv4"), "c")?];
    Ok(library_alone(
        vec![include(&folder.join("include")), include(&repository("tests/bench/lwip"))],
        library.concat(),
    ))
}

pub fn zlib_library() -> Result<Project> {
    let folder = debian::source("zlib", |_| Ok(()))?;
    Ok(library_alone(vec!["-DHAVE_UNISTD_H".into(), include(&folder)], folders::files(&folder, "c")?))
}

fn zlib() -> Result<Project> {
    let folder = debian::source("zlib", |_| Ok(()))?;
    let mut checks = vec![Run::new("example", &[])];
    for effort in ["-1", "-6", "-9", "-h", "-r"] {
        checks.extend(there_and_back("minigzip", effort, &folder.join("crc32.h")));
    }
    let text = large_text()?;
    Ok(Project {
        mains: in_folder(&folder, "test/example test/minigzip"),
        checks,
        workload: ["-1", "-6"]
            .into_iter()
            .flat_map(|effort| there_and_back("minigzip", effort, &text))
            .collect(),
        ..zlib_library()?
    })
}

pub fn bzip2() -> Result<Project> {
    let folder = debian::source("bzip2", |_| Ok(()))?;
    let sample = |n| there_and_back("bzip2", &format!("-{n}"), &folder.join(format!("sample{n}.ref")));
    let mut checks: Vec<_> = (1..=3).flat_map(sample).collect();
    checks.push(Run::new("bzip2", &["--decompress", "--small"]).reading(folder.join("sample3.bz2")));
    Ok(Project {
        options: Vec::new(),
        library: in_folder(&folder, "blocksort bzlib compress crctable decompress huffman randtable"),
        mains: in_folder(&folder, "bzip2"),
        checks,
        workload: there_and_back("bzip2", "-9", &large_text()?).into(),
    })
}

pub fn cjson() -> Result<Project> {
    let folder = debian::source("cjson", |_| Ok(()))?;
    Ok(Project {
        options: vec![include(&folder)],
        library: in_folder(&folder, "cJSON cJSON_Utils"),
        mains: vec![folder.join("test.c"), repository("tests/corpus/cjson/documents.c")],
        checks: vec![Run::new("test", &[]), Run::new("documents", &[])],
        workload: Vec::new(),
    })
}
