//! Files that say which tests are excused on which platforms, in lines of `NAME PLATFORM[,PLATFORM...] REASON`.

use anyhow::{Result, bail};

use crate::folders::{self, repository};
use crate::platform::{self, Platform};

/// The names that `file` lists for `platform`.
pub fn listed(file: &str, platform: &Platform) -> Result<Vec<String>> {
    let mut names = Vec::new();
    let text = folders::read_text(&repository(file))?;
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let [name, platforms, _reason, ..] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            bail!("{file} needs a name, platforms and a reason in: {line}");
        };
        for listed in platforms.split(',') {
            let is_meant = match listed {
                "all" => true,
                "boards" => !platform.is_linux(),
                "aarch64" => platform.is_aarch64(),
                "arm" => platform.is_arm(),
                "avr" => platform.is_avr(),
                "riscv" => platform.board().core.family.triple.starts_with("riscv"),
                "32-bit" => !platform.is_64_bit(),
                _ => platform::named(listed)?.iter().any(|named| named.name == platform.name),
            };
            if is_meant {
                names.push(name.into());
            }
        }
    }
    Ok(names)
}
