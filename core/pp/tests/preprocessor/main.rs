//! The preprocessor, driven through its public interface on files in memory.

mod directives;
mod expansion;
mod includes;
mod lexing;
mod literals;
mod properties;
mod shared;

use embcc_base::{Context, Host, MemoryHost};
use embcc_pp::{Options, Preprocessor, TextForm, TokenKind};
use embcc_targets::Target;

fn options() -> Options<'static> {
    Options::new(Target::named("x86_64-linux-gnu").unwrap())
}

fn start<'a>(
    host: &'a dyn Host,
    context: &'a mut Context,
    options: Options<'a>,
    source: &[u8],
) -> Preprocessor<'a> {
    Preprocessor::new(host, context, options, "main.c", source.to_vec().into())
}

/// The tokens with a space between them, then a line for each diagnostic.
fn run(host: &dyn Host, options: Options, source: impl AsRef<[u8]>) -> String {
    let mut context = Context::default();
    let mut preprocessor = start(host, &mut context, options, source.as_ref());
    let mut words = Vec::new();
    loop {
        let token = preprocessor.next_token();
        words.push(match token.kind {
            TokenKind::End => break,
            TokenKind::Pragma => "<pragma".into(),
            TokenKind::PragmaEnd => ">".into(),
            _ => String::from_utf8_lossy(token.spelling(&preprocessor.context.names)).into_owned(),
        });
    }
    let mut lines = vec![words.join(" ")];
    for diagnostic in context.diagnostics.all() {
        let place = context.sources.locate(diagnostic.span.start);
        let place = place.map(|place| format!("{}:{}:{}: ", place.path, place.line, place.column));
        lines.push(place.unwrap_or_default() + &diagnostic.message);
    }
    lines.join("\n").trim_start().into()
}

fn tokens(source: impl AsRef<[u8]>) -> String {
    run(&MemoryHost::new(), options(), source)
}

fn text(host: &dyn Host, options: Options, form: TextForm, source: &str) -> String {
    String::from_utf8(start(host, &mut Context::default(), options, source.as_bytes()).text(form)).unwrap()
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert_eq!(tokens(source), *expected, "in:\n{source}");
    }
}
