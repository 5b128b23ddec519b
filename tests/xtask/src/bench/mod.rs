//! Benchmarks: embcc beside its peers, as Markdown tables that end with the project's goals.

mod compile_time;
mod emblink;
mod firmware;
mod images;
mod instructions;
mod library;
mod link;
mod measure;
mod peers;
mod run_time;
mod scaling;
mod size;

use anyhow::{Result, ensure};

use crate::compiler::{self, Compiler};
use crate::debian;
use crate::options::Options;

type Part = fn(&Compiler, &Options) -> Result<Vec<Goal>>;

const PARTS: &[(&str, Part)] = &[
    ("compile", compile_time::objects),
    ("hello", compile_time::hello),
    ("run", run_time::run),
    ("instructions", instructions::run),
    ("size", size::run),
    ("firmware", firmware::run),
    ("library", library::run),
    ("images", images::run),
    ("emblink", emblink::run),
    ("link", link::run),
    ("scaling", scaling::run),
];

/// A figure that the project wants at or below a limit.
struct Goal {
    subject: String,
    limit: f64,
    measured: f64,
}

pub fn part_names() -> String {
    PARTS.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
}

pub fn run(wanted: Option<&str>, options: &Options) -> Result<()> {
    let parts: Vec<_> =
        PARTS.iter().filter(|(name, _)| wanted.is_none_or(|wanted| wanted == *name)).collect();
    ensure!(!parts.is_empty(), "the benchmark's parts are {}", part_names());
    debian::install(&["clang-19", "gcc", "libc6-dev", "tcc"])?;
    let compiler = compiler::under_test(options)?;
    for contender in [&compiler, &Compiler::tcc(), &Compiler::gcc(), &Compiler::clang()] {
        println!("- {}", contender.version()?);
    }
    let mut goals = Vec::new();
    for (_, part) in parts {
        goals.extend(part(&compiler, options)?);
    }
    if !goals.is_empty() {
        start_table("Goals", &["", "At most", "Measured", "Met"]);
    }
    for Goal { subject, limit, measured } in goals {
        let verdict = if measured <= limit { "yes" } else { "**no**" };
        print_row(&[subject, limit.to_string(), format!("{measured:.3}"), verdict.into()]);
    }
    Ok(())
}

fn start_table(title: &str, headings: &[&str]) {
    println!("\n### {title}\n\n| {} |\n|---|{}", headings.join(" | "), "---:|".repeat(headings.len() - 1));
}

fn print_row(cells: &[String]) {
    println!("| {} |", cells.join(" | "));
}

fn geometric_mean(ratios: &[f64]) -> Result<f64> {
    ensure!(!ratios.is_empty(), "no project has such a name");
    Ok((ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp())
}
