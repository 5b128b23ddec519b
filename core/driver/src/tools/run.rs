//! What every tool does around its own work: it reads its words, answers the options that only ask for a text,
//! makes a record if one is wanted, and turns a failure into a message and a status.

use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::Host;
use embcc_targets::Target;

use super::cc::MachineOptions;
use super::explain;
use crate::options::{self, Argument, Key, Tool};
use crate::record;
use crate::session::{Failure, Session};

/// A tool's own work.
pub(crate) type Body<'a> = &'a mut dyn FnMut(&mut Session, Vec<Argument>) -> Result<(), Failure>;

/// Runs a tool that builds for no default target.
pub(super) fn run(host: &dyn Host, tool: Tool, words: Vec<String>, body: Body) -> u8 {
    run_for(host, tool, None, words, body)
}

/// `default_target` is what `body` builds for if neither the words nor the environment choose. A compiler's
/// command without one cannot be recorded.
pub(super) fn run_for(
    host: &dyn Host,
    tool: Tool,
    default_target: Option<&Target>,
    words: Vec<String>,
    body: Body,
) -> u8 {
    let mut session = Session::new(host, tool);
    let Err(failure) = carry_out(&mut session, tool, default_target, words, body) else { return 0 };
    session.report_failure(&failure);
    match (tool, failure) {
        (Tool::Compiler | Tool::Verifier, _) => 1,
        _ if tool.is_utility() => 1,
        (Tool::Packer, _)
        | (_, Failure::Usage(_))
        | (Tool::Reader | Tool::Mapper | Tool::Debugger, Failure::Unreadable(_)) => 2,
        _ => 1,
    }
}

fn carry_out(
    session: &mut Session,
    tool: Tool,
    default_target: Option<&Target>,
    words: Vec<String>,
    body: Body,
) -> Result<(), Failure> {
    let words = options::expand_response_files(session, words)?;
    let (spellings, arguments) = options::parse_with_spellings(tool, &words)?;
    if let Some(text) = text_asked_for(tool, &arguments)? {
        session.print(text)
    } else if options::last_value(&arguments, Key::Record).is_none() {
        body(session, arguments)
    } else if tool == Tool::Compiler && default_target.is_none() {
        Err(Failure::Usage("'--record' needs an output, which 'embcc run' does not keep".into()))
    } else {
        let triple =
            default_target.map(|target| MachineOptions::of(&arguments).resolved_triple(session.host, target));
        record::run(session, tool, &spellings, arguments, triple, body)
    }
}

/// What `--help` or one of its kin prints in place of any work.
fn text_asked_for(tool: Tool, arguments: &[Argument]) -> Result<Option<String>, Failure> {
    let value = |key| options::last_value(arguments, key);
    Ok(Some(if value(Key::Help).is_some() {
        options::help(tool)
    } else if value(Key::HelpWarnings).is_some() {
        explain::list_warnings()
    } else if let Some(subject) = value(Key::Explain) {
        // The subject may also be the next word.
        let next_word = arguments.iter().find_map(Argument::as_input).filter(|_| subject.is_empty());
        explain::explain(next_word.unwrap_or(subject))?
    } else if value(Key::Version).is_some() {
        options::version(tool)
    } else if let Some(shell) = value(Key::Completions) {
        options::completions(shell)?
    } else {
        return Ok(None);
    }))
}
