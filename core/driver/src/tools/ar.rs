//! `embar`: makes, lists and unpacks static archives, with the letters of POSIX `ar`.
//!
//! An archive is read whole, changed as a list of members, and written whole, so a failure leaves it as it was.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::HashSet;
use embcc_obj::archive::{Archive, Member, write_archive};

use crate::options::Argument;
use crate::session::{Failure, OutputFile, Session};
use crate::source::file_name;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Replace,
    Append,
    Delete,
    List,
    Print,
    Extract,
    Index,
}

struct Command {
    operation: Operation,
    with_index: bool,
    is_verbose: bool,
    archive: String,
    files: Vec<String>,
}

impl Command {
    fn new(arguments: Vec<Argument>) -> Result<Self, Failure> {
        let (mut letters, mut words) = (String::new(), Vec::new());
        for argument in arguments {
            match argument {
                Argument::Input(word) if !letters.is_empty() => words.push(word),
                Argument::Input(value) | Argument::Option { value, .. } => letters += &value,
            }
        }
        let (mut operation, mut with_index) = (None, true);
        for letter in letters.chars() {
            let named = match letter {
                'r' => Operation::Replace,
                'q' => Operation::Append,
                'd' => Operation::Delete,
                't' => Operation::List,
                'p' => Operation::Print,
                'x' => Operation::Extract,
                's' | 'S' => {
                    with_index = letter == 's';
                    continue;
                }
                'c' | 'D' | 'U' | 'u' | 'v' | 'o' => continue,
                _ => {
                    return Err(Failure::Usage(format!(
                        "the letter '{letter}' in '{letters}' is not supported"
                    )));
                }
            };
            if operation.replace(named).is_some_and(|earlier| earlier != named) {
                return Err(Failure::Usage(format!("'{letters}' names two operations")));
            }
        }
        let operation = operation.or(letters.contains('s').then_some(Operation::Index));
        let operation =
            operation.ok_or_else(|| Failure::Usage("name an operation: r, q, d, t, p, x or s".into()))?;
        let mut words = words.into_iter();
        let archive = words.next().ok_or_else(|| Failure::Usage("name an archive".into()))?;
        Ok(Self { operation, with_index, is_verbose: letters.contains('v'), archive, files: words.collect() })
    }

    fn error(&self, problem: impl core::fmt::Display) -> Failure {
        Failure::in_file(&self.archive, &problem)
    }

    /// With `v`, says what is done with a file.
    fn tell(&self, session: &Session, letter: char, file: &str) -> Result<(), Failure> {
        if self.is_verbose { session.print(format!("{letter} - {file}\n")) } else { Ok(()) }
    }

    fn missing(&self, file: &str) -> Failure {
        self.error(format_args!("there is no member '{}'", file_name(file)))
    }

    /// The members that the command names, or all if it names none.
    fn chosen<'data>(&self, mut members: Vec<Member<'data>>) -> Result<Vec<Member<'data>>, Failure> {
        if let Some(file) =
            self.files.iter().find(|file| !members.iter().any(|member| is_named(member, file)))
        {
            return Err(self.missing(file));
        }
        members
            .retain(|member| self.files.is_empty() || self.files.iter().any(|file| is_named(member, file)));
        Ok(members)
    }
}

fn is_named(member: &Member<'_>, path: &str) -> bool {
    member.name == file_name(path).as_bytes()
}

pub(super) fn run(session: &mut Session, arguments: Vec<Argument>) -> Result<(), Failure> {
    let command = Command::new(arguments)?;
    if matches!(command.operation, Operation::List | Operation::Print | Operation::Extract) {
        return perform(session, &command);
    }
    let (host, mut result) = (session.host, Ok(()));
    host.take_turn(&command.archive, &mut || result = perform(session, &command));
    result
}

fn perform(session: &mut Session, command: &Command) -> Result<(), Failure> {
    let adds = matches!(command.operation, Operation::Replace | Operation::Append);
    let old = match session.host.probe(&command.archive) {
        None if adds => alloc::boxed::Box::new(Vec::new()),
        _ => session.read_file(&command.archive)?,
    };
    // An empty file is what `mktemp` leaves for an archive to be made in.
    let members = if adds && old.is_empty() {
        Ok(Vec::new())
    } else {
        Archive::parse(&old).and_then(|archive| archive.members())
    };
    let mut members = members.map_err(|error| command.error(error))?;
    let contents: Vec<_> = command
        .files
        .iter()
        .filter(|_| adds)
        .map(|file| session.read_input(file))
        .collect::<Result<_, _>>()?;
    match command.operation {
        Operation::List => {
            let line = |Member { name, data }| {
                let details = format!("rw-r--r-- 0/0 {:6} Jan  1 00:00 1970 ", data.len());
                [if command.is_verbose { details.as_bytes() } else { b"" }, name, b"\n"].concat()
            };
            return session.print(Vec::from_iter(command.chosen(members)?.into_iter().flat_map(line)));
        }
        Operation::Print => {
            return command.chosen(members)?.iter().try_for_each(|member| session.print(member.data));
        }
        Operation::Extract => return extract(session, command, &command.chosen(members)?),
        Operation::Delete => {
            for file in &command.files {
                let index = members.iter().position(|member| is_named(member, file));
                members.remove(index.ok_or_else(|| command.missing(file))?);
                command.tell(session, 'd', file)?;
            }
        }
        Operation::Replace | Operation::Append => {
            // Each old member is replaced once at most, so `a/x.o` and `b/x.o` both get in.
            let old_count = if command.operation == Operation::Replace { members.len() } else { 0 };
            let mut replaceable: Vec<usize> = (0..old_count).collect();
            for (file, data) in command.files.iter().zip(&contents) {
                let member = Member { name: file_name(file).as_bytes(), data };
                let found = replaceable.iter().position(|index| is_named(&members[*index], file));
                command.tell(session, if found.is_some() { 'r' } else { 'a' }, file)?;
                match found {
                    Some(found) => members[replaceable.remove(found)] = member,
                    None => members.push(member),
                }
            }
        }
        Operation::Index => {}
    }
    let bytes = write_archive(&members, command.with_index).map_err(|error| command.error(error))?;
    session.write_outputs(&[OutputFile::plain(&command.archive, bytes)])
}

/// Writes members to the current folder and nowhere else. Of two with one name, the later wins.
fn extract(session: &mut Session, command: &Command, members: &[Member<'_>]) -> Result<(), Failure> {
    let (mut files, mut names) = (Vec::new(), HashSet::default());
    for member in members.iter().rev() {
        let is_plain = |name: &&str| !matches!(*name, "" | "." | "..") && !name.contains(['/', '\\', '\0']);
        let unsafe_name = || {
            command.error(format_args!("the member '{}' has no plain file name", member.name.escape_ascii()))
        };
        let name = str::from_utf8(member.name).ok().filter(is_plain).ok_or_else(unsafe_name)?;
        files.extend(names.insert(name).then(|| OutputFile::plain(name, member.data)));
    }
    files.iter().rev().try_for_each(|file| command.tell(session, 'x', &file.path))?;
    session.protect([command.archive.clone()]);
    session.write_outputs(&files)
}
