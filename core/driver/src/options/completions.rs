//! Scripts that complete options in a shell, made from the table.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::SortCompactly;
use embcc_targets::{BOARDS, TARGETS};

use super::{Key, Tool, literal_part, spellings};
use crate::session::Failure;

/// The words that `tool` takes, each with what it means.
fn offers(tool: Tool) -> Vec<(String, &'static str)> {
    let mut offers = Vec::new();
    for (spelling, row) in spellings(tool).filter(|(_, row)| !matches!(row.key, Key::Refused | Key::Ignored))
    {
        let start = literal_part(spelling);
        let values = match start {
            "--target=" => TARGETS.iter().map(|target| target.triple).collect(),
            "--board=" => BOARDS.iter().map(|board| board.name).collect(),
            _ => Vec::from([""]),
        };
        offers.extend(values.iter().map(|value| (format!("{start}{value}"), row.text)));
    }
    offers.sort_compactly();
    offers.dedup_by(|next, first| next.0 == first.0);
    offers
}

/// In single quotes, as all three shells read them.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\\', "").replace('\'', "'\\''"))
}

pub(crate) fn completions(shell: &str) -> Result<String, Failure> {
    let for_tool = match shell {
        "bash" => bash,
        "fish" => fish,
        "zsh" => zsh,
        _ => return Err(Failure::unknown("shell", shell, ["bash", "fish", "zsh"].into_iter())),
    };
    let programs =
        Tool::ALL.iter().map(|tool| (tool.name(), offers(*tool))).filter(|(name, _)| !name.contains(' '));
    Ok(programs.map(|(name, offers)| for_tool(name, &offers)).collect())
}

fn bash(program: &str, offers: &[(String, &str)]) -> String {
    let words = quoted(&Vec::from_iter(offers.iter().map(|(word, _)| word.as_str())).join(" "));
    // Bash starts a new word after an equals sign, so what precedes it is taken off again.
    format!(
        "_{program}() {{\n    local word=${{COMP_LINE:0:COMP_POINT}}\n    word=${{word##* }}\n    \
         [[ $word == -* ]] || return 0\n    COMPREPLY=($(compgen -W {words} -- \"$word\"))\n    \
         [[ $word == *=* ]] && COMPREPLY=(\"${{COMPREPLY[@]#*=}}\")\n    \
         [[ $COMPREPLY == *= ]] && compopt -o nospace\n    return 0\n}}\ncomplete -o default -F _{program} {program}\n"
    )
}

fn fish(program: &str, offers: &[(String, &str)]) -> String {
    let line = |(word, text): &(String, &str)| {
        let name = word
            .strip_prefix("--")
            .map_or_else(|| format!("-o {}", quoted(&word[1..])), |long| format!("-l {}", quoted(long)));
        format!("complete -c {program} {name} -d {}\n", quoted(text))
    };
    offers.iter().filter(|(word, _)| word.len() > 1).map(line).collect()
}

fn zsh(program: &str, offers: &[(String, &str)]) -> String {
    let entries: String = offers
        .iter()
        .map(|(word, text)| format!("        {}\n", quoted(&format!("{word}:{text}"))))
        .collect();
    format!(
        "_{program}() {{\n    local -a offers=(\n{entries}    )\n    \
         if [[ $PREFIX == -* ]]; then _describe option offers -S ''; else _files; fi\n}}\ncompdef _{program} {program}\n"
    )
}
