//! A header that is replayed from another unit's record reads just as its text does.

use embcc_base::{Host, MemoryHost};
use embcc_pp::{Options, SharedHeaders, TextForm};

use crate::{options, run, text};

/// Pieces that lex differently in a directive, in a skipped group and in running text.
const PIECES: [&str; 28] = [
    "\n#define A 1 /* c\n */ + x\n",
    "\n#define F(a, b) a ## b #a // c\n",
    "\n#undef A\n",
    "\n#if A\nit's /* \n#endif */\n#else\n#endif\n",
    "\n#ifdef B\n\"/*\" '\n#elif defined A\nyes\n#endif\n",
    "\n#include <sys//it's.h>\n",
    "\n#pragma pack(1) \\\n more\n",
    "\n # \n",
    "\n%:line 40\n",
    "\n#warning don't\n",
    "A",
    "F",
    "F(p,\nq)",
    "__LINE__",
    "a_name_that_is_longer_than_the_window",
    "sp\\\nlit",
    "1.5e+3",
    "\"text\"",
    "L'x'",
    "<<=",
    "<:",
    "#",
    " ",
    "\n",
    "\r\n  ",
    "/* /* */",
    "// c\n",
    "\\\n",
];

#[test]
fn replaying_changes_no_token_position_or_diagnostic() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut piece = || PIECES[random.usize(..PIECES.len())];
    for _ in 0..200 {
        let header: String = (0..30).map(|_| piece()).collect();
        let host = MemoryHost::new().with_file("a.h", header.as_str()).with_file("i/sys/it's.h", "inner");
        let (shared, folders) = (SharedHeaders::default(), ["i".into()]);
        let alone = Options { include_folders: &folders, ..options() };
        for before in ["", "", "", "#define B", "#define A 0", "#include \"a.h\""] {
            let source = format!("{before}\n#include \"a.h\"\nA end");
            let outcome = |options| {
                (run(&host, options, &source), text(&host, options, TextForm::WithLineMarkers, &source))
            };
            assert_eq!(
                outcome(Options { shared_headers: Some(&shared), ..alone }),
                outcome(alone),
                "{header}"
            );
        }
    }
}

#[test]
fn a_header_is_read_once() {
    let (host, shared) = (MemoryHost::new().with_file("a.h", "first"), SharedHeaders::default());
    let options = Options { shared_headers: Some(&shared), ..options() };
    assert_eq!(run(&host, options, "#include \"a.h\""), "first");
    host.remove_file("a.h").unwrap();
    assert_eq!(run(&host, options, "#include \"a.h\""), "first");
}
