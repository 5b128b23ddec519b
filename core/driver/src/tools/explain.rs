//! `--explain` and `--help-warnings`: what the codes of errors and the names of warnings mean.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{ErrorCode, Warning, WarningSet, nearest};

use crate::session::Failure;

struct Explanation {
    code: ErrorCode,
    title: &'static str,
    text: &'static str,
    /// A program that makes the mistake, and the same one mended.
    examples: [&'static str; 2],
}

const EXPLANATIONS: &[Explanation] = &[
    Explanation {
        code: ErrorCode::UNDECLARED,
        title: "a name is not declared",
        text: "A variable, function or type must be declared above its first use, in a scope that is still open.\n\
               Look for a misspelling, a missing #include, or a declaration inside a block that has ended.",
        examples: [
            "int main(void) {\n    { int count = 0; }\n    return count;\n}",
            "int main(void) {\n    int count;\n    { count = 0; }\n    return count;\n}",
        ],
    },
    Explanation {
        code: ErrorCode::NO_SEMICOLON,
        title: "a ';' is missing",
        text: "Declarations and most statements end with ';'. So does the definition of a structure,\n\
               union or enumeration, though that of a function does not.",
        examples: ["int main(void) {\n    return 0\n}", "int main(void) {\n    return 0;\n}"],
    },
    Explanation {
        code: ErrorCode::NO_CONVERSION,
        title: "a value cannot be converted",
        text: "Assignment, initialization, arguments and 'return' convert between arithmetic types, and between\n\
               suitable pointers. A structure converts to nothing but itself, even by a cast.",
        examples: [
            "struct point { int x; } origin;\nint main(void) { return origin; }",
            "struct point { int x; } origin;\nint main(void) { return origin.x; }",
        ],
    },
    Explanation {
        code: ErrorCode::NO_MEMBER,
        title: "there is no such member",
        text: "'.' takes a structure or union and '->' a pointer to one, and the name after either must be\n\
               among its members. A member inside #if may be absent in this configuration.",
        examples: [
            "struct point { int x; } origin, *p = &origin;\nint main(void) { return p.x; }",
            "struct point { int x; } origin, *p = &origin;\nint main(void) { return p->x; }",
        ],
    },
    Explanation {
        code: ErrorCode::INCOMPLETE,
        title: "a type is incomplete",
        text: "The size and members of a type that is only declared are unknown, so only pointers to it can be\n\
               used. Define it first, or include the header that does.",
        examples: [
            "struct node;\nint main(void) { return sizeof(struct node) == 0; }",
            "struct node { int value; };\nint main(void) { return sizeof(struct node) == 0; }",
        ],
    },
    Explanation {
        code: ErrorCode::ARGUMENT_COUNT,
        title: "a call has the wrong number of arguments",
        text: "A call must give one argument for each parameter of the prototype, and may give more only\n\
               after '...'. C has no default arguments.",
        examples: [
            "int add(int a, int b) { return a + b; }\nint main(void) { return add(0); }",
            "int add(int a, int b) { return a + b; }\nint main(void) { return add(0, 0); }",
        ],
    },
    Explanation {
        code: ErrorCode::NOT_ASSIGNABLE,
        title: "something cannot be modified",
        text: "'=', '+=', '++' and their kin need an object that is not 'const'. An array, a function and the\n\
               result of a cast, a call or arithmetic are not such objects.",
        examples: [
            "int main(void) {\n    char word[4];\n    word = \"no\";\n    return word[2];\n}",
            "int main(void) {\n    char word[4] = \"no\";\n    return word[2];\n}",
        ],
    },
    Explanation {
        code: ErrorCode::NO_RETURN,
        title: "a function can end without its value",
        text: "A caller that uses the result then gets garbage. Return a value on every path, or declare\n\
               'noreturn' the function that ends the others. -Wall reports this.",
        examples: [
            "int sign(int n) { if (n < 0) return -1; }\nint main(void) { return sign(0); }",
            "int sign(int n) { if (n < 0) return -1; return n > 0; }\nint main(void) { return sign(0); }",
        ],
    },
    Explanation {
        code: ErrorCode::UNDEFINED_SYMBOL,
        title: "a symbol is not defined",
        text: "Something is declared and used, but no input of the link defines it. Add the source, object or\n\
               library that does. '-Wl,--doctor', or 'embld --doctor', looks for the cause.",
        examples: [
            "extern int status;\nint main(void) { return status; }",
            "int status;\nint main(void) { return status; }",
        ],
    },
    Explanation {
        code: ErrorCode::NO_SUCH_HEADER,
        title: "a header is not found",
        text: "\"name\" is searched for beside the including file, and then like <name>: in the folders of -I and\n\
               -isystem, and among the built-in headers. The system's own folders are never searched.",
        examples: [
            "#include <stdlb.h>\nint main(void) { return 0; }",
            "#include <stdlib.h>\nint main(void) { return 0; }",
        ],
    },
];

/// The text for an error's code or a warning's name; for none, the list of codes.
pub(crate) fn explain(subject: &str) -> Result<String, Failure> {
    let heading = |explanation: &Explanation| format!("{}: {}\n", explanation.code, explanation.title);
    if subject.is_empty() {
        return Ok(EXPLANATIONS.iter().map(heading).collect());
    }
    if let Some(found) =
        EXPLANATIONS.iter().find(|explanation| Some(explanation.code) == ErrorCode::parse(subject))
    {
        let [wrong, right] = found.examples.map(|example| example.replace('\n', "\n    "));
        return Ok(format!(
            "{}\n{}\n\nWrong:\n\n    {wrong}\n\nRight:\n\n    {right}\n",
            heading(found),
            found.text
        ));
    }
    let name = subject.strip_prefix("-W").unwrap_or(subject);
    let reached = |warning: &&Warning| warning.name() == name || warning.groups().any(|group| group == name);
    let text: String = Warning::ALL.iter().filter(reached).map(|&warning| describe(warning)).collect();
    if !text.is_empty() {
        return Ok(text);
    }
    let guess = nearest(name.as_bytes(), Warning::ALL.iter().map(|warning| warning.name()));
    let advice = guess.map_or("'--explain' and '--help-warnings' list them".into(), |guess| {
        format!("did you mean '{guess}'?")
    });
    Err(Failure::Usage(format!(
        "'{subject}' is neither an error's code nor one of EmbCC's warnings; {advice}"
    )))
}

/// What turns a warning on.
fn condition(warning: Warning) -> String {
    let groups: Vec<_> = warning
        .groups()
        .filter(|group| ["all", "extra", "pedantic", "conversion", "shadow", "format=2"].contains(group))
        .collect();
    match groups[..] {
        _ if WarningSet::DEFAULT.contains(warning) => "default".into(),
        [] => "its name".into(),
        _ => format!("-W{}", groups.join(", -W")),
    }
}

fn describe(warning: Warning) -> String {
    format!(
        "-W{} (on by {})\n    {}\n",
        warning.name(),
        condition(warning),
        warning.explanation().replace('`', "'")
    )
}

pub(crate) fn list_warnings() -> String {
    Warning::ALL.iter().map(|&warning| describe(warning)).collect()
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::*;
    use crate::{Input, LinkOptions, MemoryHost, Options, Source, Target, build};

    #[test]
    fn each_example_makes_its_mistake_and_each_mending_works() {
        let mut options = Options::new(Target::named("x86_64-elf").unwrap());
        options.warnings.enabled.push(("all".into(), true));
        options.warnings.enabled.push(("unused".into(), false));
        let mut link = LinkOptions { no_start_files: true, ..LinkOptions::default() };
        link.linker.entry = Some("main".into());
        for Explanation { code, examples, .. } in EXPLANATIONS {
            let codes = examples.map(|text| {
                let outcome =
                    build(&MemoryHost::new(), &options, &link, &[Input::Source(Source::text("a.c", text))]);
                outcome.messages.iter().map(|message| message.code).collect::<Vec<_>>()
            });
            assert_eq!(codes, [&[Some(*code)][..], &[]], "{code}");
        }
    }

    /// `UPDATE_EXPECT=1 cargo test -p embcc-driver --lib` rewrites the table that ends the page.
    #[test]
    fn the_manual_lists_the_warnings() {
        const HEADING: &str = "| Name | On by | Reported when |\n|---|---|---|\n";
        let page = expect_test::expect_file!["../../../../docs/diagnostics.md"];
        let text = page.data();
        let row = |&warning: &Warning| {
            format!("| `{}` | {} | {} |\n", warning.name(), condition(warning), warning.explanation())
        };
        let rows: String = Warning::ALL.iter().map(row).collect();
        page.assert_eq(&format!("{}{HEADING}{rows}", text.split_once(HEADING).expect("the table").0));
    }
}
