//! Running programs that may be wrong in any way, and saying how to run them again.
//!
//! A [`Shell`] runs commands in one folder and remembers them. Each is limited in processor time, which a
//! busy machine does not use up, and in memory and output; a far longer limit on the clock catches one that
//! blocks.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::fs::File;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use anyhow::{Context, Result, bail, ensure};

use crate::folders;

const CLOCK_SECONDS_PER_PROCESSOR_SECOND: u32 = 20;
const MEMORY_LIMIT: u64 = 8 << 30;
const FILE_SIZE_LIMIT: u64 = 256 << 20;
const SIGXCPU: i32 = 24;
const STATUS_OF_TIMEOUT: i32 = 124;

/// A command line.
#[derive(Clone)]
pub struct Invocation {
    words: Vec<OsString>,
    environment: Vec<(&'static str, String)>,
    input: Option<PathBuf>,
    processor_seconds: u32,
    memory_limit: Option<u64>,
    file_size_limit: u64,
}

impl Invocation {
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        let words = vec![program.as_ref().to_owned()];
        Self {
            words,
            environment: Vec::new(),
            input: None,
            processor_seconds: 20,
            memory_limit: Some(MEMORY_LIMIT),
            file_size_limit: FILE_SIZE_LIMIT,
        }
    }

    pub fn arg(self, argument: impl AsRef<OsStr>) -> Self {
        self.args([argument])
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.words.extend(arguments.into_iter().map(|argument| argument.as_ref().to_owned()));
        self
    }

    pub fn program(&self) -> &OsStr {
        &self.words[0]
    }

    /// Puts a word right after the program's name.
    pub fn subcommand(mut self, name: &str) -> Self {
        self.words.insert(1, name.into());
        self
    }

    pub fn env(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.environment.push((name, value.into()));
        self
    }

    /// Standard input comes from this file; otherwise it is empty.
    pub fn input(self, file: impl Into<PathBuf>) -> Self {
        Self { input: Some(file.into()), ..self }
    }

    pub fn time_limit(self, processor_seconds: u32) -> Self {
        Self { processor_seconds, ..self }
    }

    /// Limits the address space, in bytes.
    pub fn memory_limit(self, memory_limit: Option<u64>) -> Self {
        Self { memory_limit, ..self }
    }

    pub fn file_size_limit(self, file_size_limit: u64) -> Self {
        Self { file_size_limit, ..self }
    }

    /// The command as it stands, without limits, to run in `folder`.
    pub fn unlimited(&self, folder: &Path) -> Result<Command> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).current_dir(folder).envs(self.environment.iter().cloned());
        command.stdin(match &self.input {
            Some(file) => File::open(folder.join(file))?.into(),
            None => Stdio::null(),
        });
        Ok(command)
    }

    fn limited(&self, folder: &Path) -> Result<Command> {
        let seconds = self.processor_seconds;
        let limits = Self::new("timeout")
            .args(["--foreground", &(seconds * CLOCK_SECONDS_PER_PROCESSOR_SECOND).to_string()])
            .args(["prlimit", "--core=0", &format!("--cpu={seconds}:{}", seconds + 1)])
            .args(self.memory_limit.map(|bytes| format!("--as={bytes}")))
            .arg(format!("--fsize={}", self.file_size_limit));
        Self { words: limits.args(&self.words).words, ..self.clone() }.unlimited(folder)
    }

    /// Runs a trusted tool, and shows what it said only if it fails.
    pub fn run_tool(&self, folder: &Path) -> Result<String> {
        let output = self.unlimited(folder)?.output().with_context(|| format!("cannot start `{self}`"))?;
        ensure!(output.status.success(), "`{self}` failed:\n{}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let settings = self.environment.iter().map(|(name, value)| format!("{name}={value}"));
        let redirection = self.input.iter().map(|file| format!("<{}", quoted(file)));
        let words: Vec<_> = settings.chain(self.words.iter().map(quoted)).chain(redirection).collect();
        formatter.write_str(&words.join(" "))
    }
}

fn quoted(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    let is_plain = word.chars().all(|letter| letter.is_alphanumeric() || "-_./=,:+".contains(letter));
    if is_plain && !word.is_empty() { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// How a command ended.
pub struct Finished {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Finished {
    pub fn timed_out(&self) -> bool {
        // `embcc run` passes on its emulator's signal as a shell would.
        let statuses = [STATUS_OF_TIMEOUT, 128 + SIGXCPU];
        self.status.signal() == Some(SIGXCPU)
            || self.status.code().is_some_and(|code| statuses.contains(&code))
    }

    /// The first lines of what the command said, and its status. The first of them is the most telling.
    pub fn describe(&self) -> String {
        let ending = if self.timed_out() { "timed out".into() } else { self.status.to_string() };
        let stdout = String::from_utf8_lossy(&self.stdout);
        let said = if self.stderr.is_empty() { &*stdout } else { &self.stderr };
        let complaint = said.lines().find(|line| line.contains("error") || line.contains("panicked"));
        let excerpt: String = said.lines().take(16).map(|line| format!("\n{line:.300}")).collect();
        match complaint {
            Some(complaint) => format!("{complaint:.300} ({ending}){excerpt}"),
            None => format!("{ending}{excerpt}"),
        }
    }

    /// Standard output, if the command succeeded.
    pub fn success(self) -> Result<Vec<u8>> {
        ensure!(self.status.success(), self.describe());
        Ok(self.stdout)
    }
}

/// A folder, and the commands that have run in it.
pub struct Shell {
    pub folder: PathBuf,
    history: Vec<String>,
}

impl Shell {
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), history: Vec::new() }
    }

    /// A shell in a new folder within this one, for a referee. Its files stay apart, and its commands out of the
    /// reproduction.
    pub fn for_referee(&self) -> Result<Self> {
        let folder = self.folder.join("referee");
        std::fs::create_dir(&folder)?;
        Ok(Self::new(folder))
    }

    /// Runs a command to its end, whatever that is.
    pub fn attempt(&mut self, invocation: &Invocation) -> Result<Finished> {
        self.history.push(invocation.to_string());
        let (stdout, stderr) = (self.folder.join("stdout"), self.folder.join("stderr"));
        let mut command = invocation.limited(&self.folder)?;
        let status = command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?).status()?;
        Ok(Finished { status, stdout: folders::read(&stdout)?, stderr: folders::read_text(&stderr)? })
    }

    /// Runs a command that must succeed, and returns its standard output.
    pub fn run(&mut self, invocation: &Invocation) -> Result<Vec<u8>> {
        self.attempt(invocation)?.success()
    }

    /// Runs a command that must fail without crashing, and say all of `words` in one line.
    pub fn expect_refusal(&mut self, invocation: &Invocation, words: &[&str]) -> Result<()> {
        let finished = self.attempt(invocation)?;
        let has_failed = finished.status.code().is_some_and(|code| code != 0);
        let says_why = finished.stderr.lines().any(|line| words.iter().all(|word| line.contains(word)));
        ensure!(has_failed && says_why, "expected the refusal {words:?}: {}", finished.describe());
        Ok(())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        Ok(std::fs::write(self.folder.join(name), contents)?)
    }

    /// Fails unless the outputs are equal, showing where they part and leaving both in the folder.
    pub fn expect_output(&self, expected: &[u8], actual: &[u8]) -> Result<()> {
        if expected == actual {
            return Ok(());
        }
        self.write("expected", expected)?;
        self.write("actual", actual)?;
        let common = expected.iter().zip(actual).take_while(|(left, right)| left == right).count();
        let line_start = expected[..common].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let line_number = expected[..common].iter().filter(|&&byte| byte == b'\n').count() + 1;
        let line = |output: &[u8]| {
            let line = output[line_start..].iter().take_while(|&&byte| byte != b'\n').take(200);
            line.map(|byte| byte.escape_ascii().to_string()).collect::<String>()
        };
        bail!("wrong output at line {line_number}\nexpected: {}\nactual:   {}", line(expected), line(actual))
    }

    /// Shell commands that do the last steps again. The files that earlier steps made are still there.
    pub fn reproduction(&self) -> String {
        let last_steps = &self.history[self.history.len().saturating_sub(4)..];
        format!("cd {}\n{}", quoted(&self.folder), last_steps.join("\n"))
    }
}
