//! `--fix`: makes the edits that the diagnostics are certain of.

use alloc::format;
use alloc::vec::Vec;

use embcc_base::{FileMode, SortCompactly, saved};

use super::command::Command;
use crate::session::{Failure, Session, cannot_write};
use crate::{Edit, Product, translate_all};

impl Command {
    /// Fails unless some edit was made.
    pub(super) fn fix_sources(&self, session: &mut Session) -> Result<(), Failure> {
        self.link.require_inputs()?;
        let mut options = self.options.clone();
        options.warnings.max_errors = 0;
        let outcomes =
            translate_all(session.host, &options, &self.sources().collect::<Vec<_>>(), Product::Diagnostics);
        outcomes.iter().for_each(|outcome| session.report(&outcome.messages));
        let offered = outcomes.iter().flat_map(|outcome| &outcome.messages).filter_map(|it| it.edit.as_ref());
        let mut edits =
            Vec::from_iter(offered.filter(|edit| !edit.is_guess && edit.file != super::STANDARD_INPUT_NAME));
        if edits.is_empty() {
            return Err(Failure::Error("there is nothing that '--fix' can mend".into()));
        }
        // A header is seen once for each source, and one `#include` may answer many names.
        edits.sort_compactly_by_key(|edit| identity(edit));
        edits.dedup_by_key(|edit| identity(edit));
        edits
            .chunk_by(|first, second| first.file == second.file)
            .try_for_each(|edits| fix_file(session, edits))
    }
}

fn identity(edit: &Edit) -> (&str, usize, usize, &str) {
    (&edit.file, edit.bytes.start, edit.bytes.end, &edit.text)
}

/// `edits` are those of one file, in order.
fn fix_file(session: &Session, edits: &[&Edit]) -> Result<(), Failure> {
    let path = &edits[0].file;
    let bytes = session.read_file(path)?;
    let (mark, old) = bytes.split_at(saved::text_start(&bytes).unwrap_or(0));
    if edits.iter().any(|edit| edit.file_size != old.len()) {
        return Err(Failure::Error(format!(
            "'{path}' is not the text that was compiled, and is left as it is"
        )));
    }
    let (mut new, mut copied, mut count) = (mark.to_vec(), 0, 0);
    for edit in edits {
        if let Some(kept) = old.get(copied..edit.bytes.start) {
            new.extend([kept, edit.text.as_bytes()].concat());
            (copied, count) = (edit.bytes.end, count + 1);
        }
    }
    new.extend(&old[copied..]);
    session.host.write_file(path, &new, FileMode::Plain).map_err(|error| cannot_write(path, &error))?;
    session.report_progress(&format!("{path}: {count} {} made", if count == 1 { "edit" } else { "edits" }));
    Ok(())
}
