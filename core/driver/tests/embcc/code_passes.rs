//! Each pass of the code generator that can be left out has a file, `core/codegen/tests/NAME.ir`, whose first line
//! is `; options: ...`. `NAME.expected` has its instructions with the pass and without it, which must differ.
//!
//! `UPDATE_EXPECT=1 cargo test -p embcc-driver --test embcc code_passes` rewrites the expected files. The tests are
//! here because a pass needs a machine.

use std::path::Path;

use super::*;

#[test]
fn each_pass_does_what_its_file_shows() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../codegen/tests");
    for name in embcc_codegen::Pass::names() {
        let path = folder.join(format!("{name}.ir"));
        let text = std::fs::read_to_string(&path).unwrap_or_else(|_| panic!("the pass '{name}' has no file"));
        let options =
            text.lines().next().and_then(|line| line.strip_prefix("; options: ")).expect("a line of options");
        let host = host(&[("a.ir", &text)]).with_environment("EMBCC_VERIFY", "1");
        let [with, without] = [String::new(), format!("--no-pass={name}")]
            .map(|skip| output(&host, &format!("inspect asm a.ir {options} {skip}")));
        assert_ne!(with, without, "'{name}' changes nothing in its file");
        expect_test::expect_file![path.with_extension("expected")]
            .assert_eq(&format!("{with}\n; without '{name}'\n\n{without}"));
    }
}
