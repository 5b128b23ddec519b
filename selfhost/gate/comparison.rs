//! Runs the same commands on several hosts, each in a folder of its own, and compares all that they leave: exit
//! statuses, standard output, diagnostics and files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::hosts::{Host, Hosts, System};
use crate::folders;
use crate::process::{Finished, Invocation, Shell};
use crate::runner::Case;

/// Stands in a step's words for the folder that the host runs in.
pub const OWN_FOLDER: &str = "{folder}";
/// EmbLinkOS passes few arguments, so the words go through this file.
const WORDS_FILE: &str = "words.txt";

/// Files, and commands to run beside them.
pub struct Job {
    pub files: Vec<(String, Vec<u8>)>,
    pub steps: Vec<Step>,
}

pub struct Step {
    /// Such as `ar`; the compiler if there is none.
    subcommand: Option<&'static str>,
    words: Vec<String>,
    succeeds: bool,
}

impl Step {
    pub fn compiler(words: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { subcommand: None, words: words.into_iter().map(Into::into).collect(), succeeds: true }
    }

    pub fn tool(subcommand: &'static str, words: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { subcommand: Some(subcommand), ..Self::compiler(words) }
    }

    pub fn failing(self) -> Self {
        Self { succeeds: false, ..self }
    }

    fn run(&self, host: &Host, shell: &mut Shell, record: &str) -> Result<Finished> {
        let folder = shell.folder.to_string_lossy();
        let options = host.options.iter().copied().filter(|_| self.subcommand.is_none());
        // A record holds paths as they were given.
        let is_recorded = !self.words.iter().any(|word| word.contains(OWN_FOLDER));
        let record = is_recorded.then(|| format!("--record={record}"));
        let words = self.words.iter().map(String::as_str).chain(options).chain(record.as_deref());
        let escape = |word: &str| word.replace(OWN_FOLDER, &folder).replace('\\', r"\\").replace('"', "\\\"");
        shell.write(WORDS_FILE, words.map(|word| format!("\"{}\"\n", escape(word))).collect::<String>())?;
        shell.attempt(&host.command().args(self.subcommand).arg(format!("@{WORDS_FILE}")))
    }
}

/// Fails at the first thing in which one of `others` differs from `reference`.
pub fn compare(job: &Job, reference: &Host, others: &[Host], folder: &Path) -> Result<()> {
    let prepare = |relative: &str| -> Result<Shell> {
        let shell = Shell::new(folder.join(relative));
        fs::create_dir_all(&shell.folder)?;
        for (name, bytes) in &job.files {
            fs::create_dir_all(shell.folder.join(name).with_file_name(""))?;
            shell.write(name, bytes)?;
        }
        Ok(shell)
    };
    let mut reference_shell = prepare(reference.name)?;
    let shells = others.iter().map(|host| prepare(&format!("other hosts/{}", host.name)));
    let mut shells = shells.collect::<Result<Vec<_>>>()?;
    for (number, step) in (1..).zip(&job.steps) {
        let record = format!("step-{number}.record");
        let expected = step.run(reference, &mut reference_shell, &record)?;
        ensure!(
            expected.status.code() == Some(i32::from(!step.succeeds)),
            "step {number} on {}: {}\n{}",
            reference.name,
            expected.describe(),
            reference_shell.reproduction()
        );
        let expected_files = files(&reference_shell)?;
        let verify = reference.command().arg("verify").arg(reference_shell.folder.join(&record));
        for (host, shell) in others.iter().zip(&mut shells) {
            let actual = step.run(host, shell, &record)?;
            let reproduction = shell.reproduction();
            let compared = compare_endings(&expected, &actual, shell)
                .and_then(|()| compare_files(&expected_files, shell, &verify));
            if let Err(error) = compared {
                bail!("step {number}, {} against {}: {error:#}\n{reproduction}", host.name, reference.name);
            }
        }
    }
    Ok(())
}

fn compare_endings(expected: &Finished, actual: &Finished, shell: &Shell) -> Result<()> {
    ensure!(actual.status == expected.status, "the status differs: {}", actual.describe());
    shell
        .expect_output(expected.stderr.as_bytes(), actual.stderr.as_bytes())
        .context("the diagnostics differ")?;
    shell.expect_output(&expected.stdout, &actual.stdout).context("standard output differs")
}

fn files(shell: &Shell) -> Result<BTreeMap<String, Vec<u8>>> {
    let paths = folders::entries(&shell.folder)?
        .into_iter()
        .filter(|path| path.is_file() && !path.ends_with(WORDS_FILE));
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    paths.map(|path| Ok((name(&path), folders::read(&path)?))).collect()
}

/// `verify` checks the folder against the reference's record, and so names sections and symbols.
fn compare_files(expected: &BTreeMap<String, Vec<u8>>, shell: &mut Shell, verify: &Invocation) -> Result<()> {
    let actual = files(shell)?;
    let names: BTreeSet<&String> = expected.keys().chain(actual.keys()).collect();
    let differing = names.into_iter().filter(|name| expected.get(*name) != actual.get(*name));
    // A record differs whenever one of its outputs does.
    let Some(name) = differing.min_by_key(|name| name.ends_with(".record")) else { return Ok(()) };
    let (Some(expected), Some(actual)) = (expected.get(name), actual.get(name)) else {
        bail!("only one of them made '{name}'");
    };
    let explanation = shell.attempt(verify)?.stderr;
    let place = explanation.lines().find(|line| line.contains(&format!("'{name}' differs")));
    let place = place.and_then(|line| line.split_once(" the rebuild")).map_or("", |(_, place)| place);
    bail!("'{name}' differs from offset {:#x}{place}", super::parting(expected, actual))
}

/// The gate's own test: a host that is given one more option must be caught, and the difference named.
pub fn planted_cases(hosts: &Arc<Hosts>) -> Vec<Case> {
    const SOURCE: &str = "#ifndef ANSWER\n#define ANSWER 42\n#endif\n#warning planted\n\
                          int before(void) { return 1; }\nint answer(void) { return ANSWER; }\n";
    let plants: [(&str, &[&str], &str); 4] = [
        ("byte", &["-DANSWER=43"], "in symbol 'answer'; section '.text'"),
        ("diagnostic", &["-w"], "the diagnostics differ"),
        ("status", &["-Werror"], "the status differs"),
        ("file", &["-MD"], "only one of them made 'planted.d'"),
    ];
    let case = |(name, options, expected): (&str, &'static [&'static str], &'static str)| {
        let hosts = hosts.clone();
        Case::new(format!("planted {name}"), move |shell| {
            let job = Job {
                files: vec![("planted.c".into(), SOURCE.into())],
                steps: vec![Step::compiler(["--target=x86_64-elf", "-c", "planted.c"])],
            };
            let mut faulty = hosts.on(System::Node).clone();
            faulty.options = options;
            let others = [hosts.on(System::IsoC).clone(), faulty];
            let error = compare(&job, &hosts.reference, &others, &shell.folder).err();
            let message = error.context("the gate missed the difference")?.to_string();
            ensure!(
                message.starts_with("step 1, wasm against posix") && message.contains(expected),
                "the gate did not name the difference: {message}"
            );
            Ok(())
        })
    };
    plants.map(case).into()
}
