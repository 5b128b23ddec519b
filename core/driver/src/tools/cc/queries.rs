//! What build systems ask a compiler about itself.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_pp::TextForm;

use super::STANDARD_INPUT_NAME;
use super::command::Command;
use crate::options::{Query, Stage, Tool, version};
use crate::session::{Failure, Session};
use crate::{Product, Source, translate};

impl Command {
    /// `subject` is the value of the option that asked.
    pub(super) fn answer_query(
        &self,
        session: &mut Session,
        query: Query,
        subject: &str,
    ) -> Result<String, Failure> {
        let system = self.options.system_library.clone().unwrap_or_default();
        let libraries = [&self.link.options.linker.search_folders[..], &system.library_folders].concat();
        let line = match query {
            Query::Target => self.options.target().triple.into(),
            Query::Macros => return self.preprocessed(session, "", TextForm::Macros),
            Query::MajorVersion => self.preprocessed(session, "__GNUC__\n", TextForm::Plain)?.trim().into(),
            Query::FullVersion => self.gnu_version(session)?,
            Query::Program => subject.into(),
            Query::File => {
                crate::link::search::file_in(session.host, &libraries, subject).unwrap_or(subject.into())
            }
            Query::Runtime => "-lgcc".into(),
            Query::SearchFolders => format!("install: \nprograms: =\nlibraries: ={}", libraries.join(":")),
            Query::Sysroot => system.root,
            Query::Multiarch => self.options.target().multiarch().unwrap_or_default().into(),
            Query::Variant => {
                let is_used = |folder: &String| system.library_folders.iter().any(|it| it.ends_with(folder));
                self.options.processor.multilibs().into_iter().find(is_used).unwrap_or(".".into())
            }
            Query::Fixed(text) => text.into(),
            Query::BoardOptions => {
                let board = self.link.options.linker.board;
                board.ok_or(Failure::Usage("name a board with --board".into()))?.gcc_options().join("\n")
            }
        };
        Ok(line + "\n")
    }

    /// What `-v` says, in the shape that CMake, clangd and configure scripts search for.
    pub(super) fn describe(&self, session: &mut Session) -> Result<String, Failure> {
        let (target, folders) = (self.options.target(), &self.options.preprocessor);
        let mut text = format!(
            "{}Target: {}\nThread model: {}\ngcc version {} (as which EmbCC acts)\n",
            version(Tool::Compiler),
            target.triple,
            if target.system.is_bare { "single" } else { "posix" },
            self.gnu_version(session)?
        );
        if self.sources().next().is_some() {
            let list = |lists: &[&[String]]| -> String {
                lists.iter().copied().flatten().map(|folder| format!(" {folder}\n")).collect()
            };
            text += &format!(
                "#include \"...\" search starts here:\n{}#include <...> search starts here:\n{}End of search list.\n",
                list(&[&folders.quote_folders]),
                list(&[&folders.include_folders, &folders.system_folders, &self.options.after_folders()])
            );
        }
        if let Some(system) = self.options.system_library.as_ref().filter(|_| self.stage == Stage::Link) {
            let folders: String =
                system.library_folders.iter().map(|folder| format!(" -L{folder}")).collect();
            text += &format!("Libraries are sought as by:\n ld{folders} -lc\n");
        }
        Ok(text)
    }

    fn gnu_version(&self, session: &mut Session) -> Result<String, Failure> {
        let parts =
            self.preprocessed(session, "__GNUC__ __GNUC_MINOR__ __GNUC_PATCHLEVEL__\n", TextForm::Plain)?;
        Ok(Vec::from_iter(parts.split_whitespace()).join("."))
    }

    fn preprocessed(&self, session: &mut Session, text: &str, form: TextForm) -> Result<String, Failure> {
        let mut options = self.options.clone();
        if form != TextForm::Macros {
            options.preprocessor = Default::default();
        }
        let source = Source::text(STANDARD_INPUT_NAME, text);
        let (bytes, _) =
            session.accept(translate(session.host, &options, &source, Product::Preprocessed(form)))?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }
}
