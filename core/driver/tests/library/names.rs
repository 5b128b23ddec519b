//! Under each strict `-std`, each ISO header has all of that standard's names and no others, and draws no warning.

use std::collections::BTreeSet;

use embcc_driver::{Host, MemoryHost, Target, tools};

const STANDARDS: [(&str, &str); 6] =
    [("89", "c89"), ("95", "iso9899:199409"), ("99", "c99"), ("11", "c11"), ("17", "c17"), ("23", "c23")];

const KEYWORDS: &str = "char const double enum extern float int long nullptr short signed struct typedef unsigned \
                        void volatile";
/// Any header may have these; so may others that need them.
const COMMON: [&str; 2] = ["size_t", "NULL"];
/// What the names start with that a header reserves for additions.
const RESERVED: [(&str, &str); 5] =
    [("errno.h", "E"), ("signal.h", "SIG"), ("locale.h", "LC_"), ("time.h", "tm_"), ("threads.h", "tm_")];

fn rank(standard: &str) -> usize {
    STANDARDS.iter().position(|(year, _)| *year == standard).unwrap()
}

fn expand(pattern: &str) -> Vec<String> {
    let pattern = pattern.replace('$', "{,f,l}");
    let Some((before, rest)) = pattern.split_once('{') else { return vec![pattern] };
    let (choices, after) = rest.split_once('}').unwrap();
    choices.split(',').flat_map(|choice| expand(&format!("{before}{choice}{after}"))).collect()
}

/// Each header's lines, as words.
fn headers() -> impl Iterator<Item = Vec<Vec<&'static str>>> {
    let paragraphs = include_str!("names.txt").split("\n\n").skip(1);
    paragraphs.map(|paragraph| paragraph.lines().map(|line| line.split(' ').collect()).collect())
}

/// What a header declares and what it defines.
fn expected(header: &str, standard: &str) -> [BTreeSet<String>; 2] {
    let lines = headers().find(|lines| lines[0][0] == header).unwrap();
    let [mut declared, mut defined] = [BTreeSet::new(), BTreeSet::new()];
    for [more_declared, more_defined] in lines[0][2..].iter().map(|included| expected(included, standard)) {
        declared.extend(more_declared);
        defined.extend(more_defined);
    }
    for line in lines[1..].iter().filter(|line| rank(line[0]) <= rank(standard)) {
        for name in line[2..].iter().flat_map(|pattern| expand(pattern)) {
            match line[1] {
                "declares" => declared.insert(name),
                "defines" => defined.insert(name),
                _ => defined.remove(&name),
            };
        }
    }
    [declared, defined]
}

/// What the compiler prints, which must be no diagnostic.
fn output(header: &str, options: &str) -> String {
    let host = MemoryHost::default().with_file("a.c", format!("#include <{header}>\nint _unused;\n"));
    let line = format!("-pedantic -Wall -Wextra -Werror a.c -o out {options}");
    let status = tools::embcc(
        &host,
        line.split(' ').map(String::from).collect(),
        Target::named("x86_64-linux-gnu").unwrap(),
    );
    assert_eq!(status, 0, "{header} with {options}");
    String::from_utf8_lossy(&host.read_file("out").unwrap()).into_owned()
}

#[test]
fn each_standard_has_just_its_own_names() {
    let mut faults = Vec::new();
    for lines in headers() {
        let header = lines[0][0];
        for (standard, dialect) in &STANDARDS[rank(lines[0][1])..] {
            output(header, &format!("-std={dialect} -c"));
            let [text, macros] =
                ["-P", "-dM"].map(|form| output(header, &format!("-std={dialect} -E {form}")));
            let words = text.split(|character: char| !character.is_alphanumeric() && character != '_');
            let declared: BTreeSet<_> =
                words.filter(|word| word.starts_with(|first: char| !first.is_numeric())).collect();
            let defined: BTreeSet<_> =
                macros.lines().filter_map(|line| line.split([' ', '(']).nth(1)).collect();
            let wanted = expected(header, standard);
            for (wanted, found) in wanted.iter().zip([&declared, &defined]) {
                let missing = wanted.iter().filter(|name| !found.contains(name.as_str()));
                faults.extend(missing.map(|name| format!("{dialect}: {header} lacks {name}")));
            }
            let is_allowed = |name: &str| {
                name.starts_with('_')
                    || wanted.iter().any(|names| names.contains(name))
                    || KEYWORDS.split(' ').chain(COMMON).any(|word| word == name)
                    || RESERVED.iter().any(|(owner, prefix)| *owner == header && name.starts_with(prefix))
            };
            let extra = declared.union(&defined).filter(|name| !is_allowed(name));
            faults.extend(extra.map(|name| format!("{dialect}: {header} shows {name}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
