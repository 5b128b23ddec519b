//! What a newcomer tries first must work: the programs in `examples/`.

use anyhow::Result;

use super::programs::Program;
use crate::compiler::{Compiler, Level};
use crate::folders::{self, repository};
use crate::options::Options;
use crate::runner::Case;

/// Each C file and each folder is an example; `tests/examples` has its output.
pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for path in folders::entries(&repository("examples"))? {
        let name = folders::stem(&path);
        let arguments = match path.extension() {
            // These are not programs for this machine, and other suites run them.
            None if ["emblink", "firmware", "gdb"].contains(&name.as_str()) => continue,
            None => folders::files(&path, "c")?,
            Some(extension) if extension == "c" => vec![path],
            Some(_) => continue,
        };
        let expected_output = Some(repository(&format!("tests/examples/{name}.stdout")));
        let program = Program { name, arguments, expected_output };
        cases.extend(options.levels_or(Level::MAIN).into_iter().map(|level| program.case(compiler, level)));
    }
    Ok(cases)
}
