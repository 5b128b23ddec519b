//! Diagnostics as text: a first line in GCC's form, which editors parse, then the excerpt and the notes.

use alloc::format;
use alloc::string::String;
use core::fmt;

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use embcc_base::Severity;

use crate::message::{Message, Place, printable};

/// How messages are written.
#[derive(Clone, Copy)]
pub(crate) struct Printer {
    /// Stands where the place would, in a message that has none.
    pub(crate) program: &'static str,
    pub(crate) colour: bool,
}

struct Kind {
    word: &'static str,
    level: Level<'static>,
    colour: AnsiColor,
}

const ERROR: Kind = Kind { word: "error", level: Level::ERROR, colour: AnsiColor::BrightRed };
const WARNING: Kind = Kind { word: "warning", level: Level::WARNING, colour: AnsiColor::Yellow };
const NOTE: Kind = Kind { word: "note", level: Level::NOTE, colour: AnsiColor::BrightGreen };

impl Printer {
    pub(crate) fn render(self, message: &Message) -> String {
        let (kind, prefix) = match message.severity {
            Severity::Error => (ERROR, "-Werror="),
            Severity::Warning => (WARNING, "-W"),
        };
        let tag = message.option.map(|option| format!(" [{prefix}{option}]")).unwrap_or_default();
        let mut text = self.paragraph(kind, message.place.as_ref(), &format!("{}{tag}", message.text));
        text.extend(message.notes.iter().map(|note| self.paragraph(NOTE, note.place.as_ref(), &note.text)));
        text
    }

    fn paragraph(self, kind: Kind, place: Option<&Place>, text: &str) -> String {
        let [bold, coloured] = [Style::new(), kind.colour.on_default()]
            .map(|style| if self.colour { style.bold() } else { Style::new() });
        let origin = match place {
            Some(place) => format!("{}:{}:{}", printable(&place.path), place.line, place.column),
            None => self.program.into(),
        };
        let mut paragraph =
            format!("{bold}{origin}:{bold:#} {coloured}{}:{coloured:#} {}\n", kind.word, printable(text));
        if let Some(place) = place.filter(|place| !place.excerpt.is_empty()) {
            let caret = AnnotationKind::Primary.span(place.underlined.clone());
            let snippet = Snippet::source(&place.excerpt).line_start(place.line as usize).annotation(caret);
            let renderer = if self.colour { Renderer::styled() } else { Renderer::plain() };
            let excerpt = renderer.render(&[Group::with_level(kind.level).element(snippet)]);
            // The renderer opens with an empty gutter line, which would part the excerpt from its first line.
            paragraph.extend(excerpt.lines().skip(1).flat_map(|line| [line, "\n"]));
        }
        paragraph
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(Printer { program: "embcc", colour: false }.render(self).trim_end())
    }
}
