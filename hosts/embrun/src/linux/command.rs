//! The command line.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use lexopt::prelude::*;

use super::memory::MAX_HEAP_SIZE;

const HELP: &str = "\
Usage: embrun [OPTION]... PROGRAM [ARGUMENT]...
Runs an EmbLinkOS program, EMBX or ELF, as strictly as its kernel would.

  --root DIR           make DIR the program's /, which it cannot leave
  --env NAME[=VALUE]   give the program a variable; the value defaults to the present one
  --heap-limit SIZE    refuse heap beyond SIZE bytes, with an optional K, M or G (default 1G)
  --fat32              refuse what the kernel's FAT32 does: rename, truncation, rmdir and chmod
  --trace              print each system call and its result
  --help, --version

The status is the program's; or 125 if embrun fails, 126 if PROGRAM is refused, 127 if it is missing.
";

/// A desktop's whole environment is far more than the kernel's 1 KiB, so only these and EmbCC's own pass.
const INHERITED: [&str; 4] = ["NO_COLOR", "SOURCE_DATE_EPOCH", "TERM", "TZ"];

/// What holds for the program and all its descendants.
#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub heap_limit: u64,
    pub is_fat32: bool,
    pub traces: bool,
}

pub(super) struct Command {
    pub settings: Settings,
    pub root: Option<PathBuf>,
    pub environment: BTreeMap<OsString, OsString>,
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
}

impl Command {
    /// Gives nothing if the command only asked for a text, which has been printed.
    pub fn parse() -> Result<Option<Self>, lexopt::Error> {
        let mut settings = Settings { heap_limit: MAX_HEAP_SIZE, is_fat32: false, traces: false };
        let mut root = None;
        let is_inherited = |name: &str| INHERITED.contains(&name) || name.starts_with("EMBCC_");
        let mut environment: BTreeMap<_, _> =
            env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_inherited)).collect();
        let print = |text: &str| match io::stdout().write_all(text.as_bytes()) {
            Ok(()) => Ok(None),
            Err(error) => Err(super::describe(error).into()),
        };
        let mut parser = lexopt::Parser::from_env();
        loop {
            match parser.next()?.ok_or("no program to run; see 'embrun --help'")? {
                Long("root") => root = Some(parser.value()?.into()),
                Long("env") => {
                    let word = parser.value()?.string()?;
                    let variable = match word.split_once('=') {
                        Some((name, value)) => Some((name.into(), value.into())),
                        None => env::var_os(&word).map(|value| (word.into(), value)),
                    };
                    environment.extend(variable);
                }
                Long("heap-limit") => settings.heap_limit = parser.value()?.parse_with(parse_heap_size)?,
                Long("fat32") => settings.is_fat32 = true,
                Long("trace") => settings.traces = true,
                Long("help") | Short('h') => return print(HELP),
                Long("version") => return print(concat!("embrun (EmbCC) ", env!("CARGO_PKG_VERSION"), "\n")),
                Value(program) => {
                    let arguments = parser.raw_args()?.collect();
                    return Ok(Some(Self {
                        settings,
                        root,
                        environment,
                        program: program.into(),
                        arguments,
                    }));
                }
                other => return Err(other.unexpected()),
            }
        }
    }
}

fn parse_heap_size(text: &str) -> Result<u64, &'static str> {
    let (digits, shift) = [('K', 10), ('M', 20), ('G', 30)]
        .into_iter()
        .find_map(|(suffix, shift)| Some((text.strip_suffix(suffix)?, shift)))
        .unwrap_or((text, 0));
    let size = digits.parse::<u64>().ok().and_then(|count| count.checked_mul(1 << shift));
    size.filter(|&size| size <= MAX_HEAP_SIZE).ok_or("expected a size such as 8M, of at most 1G")
}
