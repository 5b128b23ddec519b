//! Benchmarks: embcc beside its peers, as Markdown tables that end with the project's goals.

mod avr;
mod chart;
mod compile_time;
mod debug;
mod emblink;
mod firmware;
mod images;
pub mod instructions;
mod library;
mod link;
mod measure;
mod peers;
mod picolibc;
mod reports;
mod results;
mod run_time;
mod scaling;
mod size;
mod tools;

use anyhow::{Result, ensure};

use self::results::{Goal, figure};
use crate::compiler::{self, Compiler};
use crate::options::Options;
use crate::projects::{self, Fetch};
use crate::{debian, folders};

type Part = fn(&Compiler, &Options) -> Result<Vec<Goal>>;

const PARTS: &[(&str, Part)] = &[
    ("compile", compile_time::objects),
    ("hello", compile_time::hello),
    ("run", run_time::run),
    ("instructions", instructions::run),
    ("size", size::run),
    ("firmware", firmware::run),
    ("avr", avr::run),
    ("library", library::run),
    ("images", images::run),
    ("emblink", emblink::run),
    ("link", link::run),
    ("debug", debug::costs),
    ("coverage", debug::coverage),
    ("reports", reports::run),
    ("tools", tools::run),
    ("builds", tools::builds),
    ("scaling", scaling::run),
];

/// The parts that can measure the programs held aside.
const WITH_ASIDE: [&str; 5] = ["compile", "run", "instructions", "firmware", "images"];

pub fn part_names() -> String {
    PARTS.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
}

pub fn run(wanted: Option<&str>, options: &Options) -> Result<()> {
    if wanted == Some("chart") {
        return write_chart();
    }
    let known = || PARTS.iter().filter(|(name, _)| !options.aside || WITH_ASIDE.contains(name));
    let parts: Vec<_> = known().filter(|(name, _)| wanted.is_none_or(|wanted| wanted == *name)).collect();
    ensure!(!parts.is_empty(), "the parts are {}", Vec::from_iter(known().map(|(name, _)| *name)).join(", "));
    debian::install(&["clang-19", "gcc", "libc6-dev", "tcc"])?;
    let compiler = compiler::under_test(options)?;
    for contender in [&compiler, &Compiler::tcc(), &Compiler::gcc(), &Compiler::clang()] {
        println!("- {}", contender.version()?);
    }
    let mut goals = Vec::new();
    for (name, part) in parts {
        let measured = part(&compiler, options)?;
        results::save(name, options.aside, &measured)?;
        goals.extend(measured);
    }
    if !goals.is_empty() {
        start_table("Goals", &["", "At most", "Measured", "Met"]);
    }
    for goal in goals {
        let verdict = if goal.is_met(options.aside) { "yes" } else { "**no**" };
        let [limit, measured] = [goal.limit_for(options.aside), goal.measured].map(figure);
        print_row(&[goal.subject, limit, measured, verdict.into()]);
    }
    Ok(())
}

fn write_chart() -> Result<()> {
    let mut goals = Vec::new();
    for (part, is_aside) in PARTS.iter().flat_map(|(part, _)| [(part, false), (part, true)]) {
        goals.extend(results::load(part, is_aside)?.into_iter().map(|goal| (is_aside, goal)));
    }
    ensure!(!goals.is_empty(), "{} has no figures; run the benchmark first", results::folder().display());
    let path = folders::repository("docs/benchmarks.svg");
    std::fs::write(&path, chart::draw(&goals))?;
    println!("{} shows {} figures", path.display(), goals.len());
    Ok(())
}

/// The programs that a part was tuned to, or those that are held aside.
fn programs(options: &Options, tuned: &'static [(&'static str, Fetch)]) -> &'static [(&'static str, Fetch)] {
    if options.aside { projects::aside::ALL } else { tuned }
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
