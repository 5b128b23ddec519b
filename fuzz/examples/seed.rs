//! `seed FOLDER` writes each parser's seeds to `FOLDER/PARSER/`.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = PathBuf::from(env::args_os().nth(1).ok_or_else(|| io::Error::other("name a folder"))?);
    for parser in embcc_fuzz::ALL {
        let folder = root.join(parser.name);
        fs::create_dir_all(&folder)?;
        for (index, seed) in parser.seeds().iter().enumerate() {
            fs::write(folder.join(format!("seed-{index}")), seed)?;
        }
    }
    Ok(())
}
