//! The search for headers, the command line's additions, and the text output.

use embcc_base::{Context, MemoryHost};
use embcc_pp::{MacroOption, Options, TextForm};

use crate::{options, run, start, text};

fn host(files: &[(&str, &str)]) -> MemoryHost {
    files.iter().fold(MemoryHost::new(), |host, (path, content)| host.with_file(path, content))
}

#[test]
fn folders_are_searched_in_order() {
    let chained = "__FILE__\n#if __has_include_next(<x.h>)\n#include_next <x.h>\n#endif";
    let host = host(&["x.h", "q/x.h", "i i/x.h", "s/x.h", "a/x.h"].map(|path| (path, chained)));
    let folders = ["q", "s", "i i/", "a"].map(String::from);
    let options = Options {
        quote_folders: &folders[..1],
        include_folders: &folders[1..3],
        system_folders: &folders[1..2],
        embedded_headers: Some(&|name| {
            (name == "x.h").then_some(embcc_base::SourceText::Embedded(chained.as_bytes()))
        }),
        after_folders: &folders[3..],
        ..options()
    };
    let angled = r#""i i/x.h" "s/x.h" "<embcc>/x.h" "a/x.h""#;
    assert_eq!(run(&host, options, "#define H(n) <n.h>\n#include H(x)"), angled);
    assert_eq!(run(&host, options, "#include \"x.h\""), format!(r#""x.h" "q/x.h" {angled}"#));

    let mut context = Context::default();
    let mut preprocessor = start(&host, &mut context, options, b"#include <x.h>\n#include <x.h>");
    preprocessor.text(TextForm::Plain);
    let read: Vec<_> =
        preprocessor.dependencies().into_iter().map(|file| (file.path, file.is_system)).collect();
    assert_eq!(read, [("i i/x.h".into(), false), ("s/x.h".into(), true), ("a/x.h".into(), true)]);
}

#[test]
fn only_a_true_guard_skips_a_file() {
    for (header, expected, inclusions) in [
        ("/**/\n#ifndef G\n#define G\na\n#endif // G\n", "a", 1),
        ("#if !defined(G)\n#define G\na\n#endif", "a", 1),
        ("#pragma once\na", "a", 1),
        ("#ifndef G\n#define G\na\n#endif\nb", "a b b", 2),
        ("b\n#ifndef G\n#define G\na\n#endif", "b a b", 2),
        ("#ifndef G\n#define G\na\n#else\nb\n#endif", "a b", 2),
        ("#if !defined G || 1\n#define G\na\n#endif", "a a", 2),
    ] {
        let (host, mut context) = (host(&[("h", header)]), Context::default());
        let source = "#include \"h\"\n#include \"h\"";
        assert_eq!(run(&host, options(), source), expected);
        start(&host, &mut context, options(), source.as_bytes()).text(TextForm::Plain);
        let files = context.sources.add(String::new(), Vec::new().into()).unwrap().as_u32();
        assert_eq!(files - 1, inclusions, "{header}");
    }
}

#[test]
fn once_means_the_file_not_the_path_or_content() {
    let host = host(&[("a.h", "#pragma once\na"), ("b.h", "#pragma once\na")]);
    assert_eq!(run(&host, options(), "#include \"a.h\"\n#include \"./a.h\"\n#include \"b.h\""), "a a");
}

#[test]
fn a_missing_or_endless_header_stops_the_unit() {
    let host = host(&[("self.h", "#include \"self.h\"\nb")]);
    assert_eq!(
        run(&host, options(), "a\n#include <no//ne.h>\nb"),
        "a\nmain.c:2:10: no//ne.h: No such file or directory"
    );
    assert_eq!(
        run(&host, options(), "#include \"self.h\""),
        "self.h:1:10: #include is nested more than 200 deep"
    );
}

#[test]
fn the_command_line_comes_first() {
    let define = |text: &str| MacroOption::Define(text.into());
    let macros = [define("A"), define("B=2"), define("F(x)=x=B"), MacroOption::Undefine("B".into())];
    let forced = ["one.h", "one.h", "two.h"].map(String::from);
    let host = host(&[("one.h", "#pragma once\nA"), ("two.h", "two")]);
    assert_eq!(
        run(&host, Options { macros: &macros, forced_includes: &forced, ..options() }, "F(0)"),
        "1 two 0 = B"
    );
}

#[test]
fn text_keeps_lines_and_token_boundaries() {
    let host = host(&[("h", "\nh\n")]);
    let source = format!(
        "#define I(x) x\nI(+)I(+) I(a)I(1) I(/)*I(.)..\n#include \"h\"\nb _Pragma(\"p\") c{}d",
        "\n".repeat(20)
    );
    let expected = "# 1 \"main.c\"\n\n+ + a 1 / *. . .\n# 1 \"h\" 1\n\nh\n# 3 \"main.c\" 2\n\nb\n\
        # 4 \"main.c\"\n#pragma p\n# 4 \"main.c\"\n c\n# 24 \"main.c\"\nd\n";
    assert_eq!(text(&host, options(), TextForm::WithLineMarkers, &source), expected);
}
