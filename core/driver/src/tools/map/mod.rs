//! `embmap`: what fills a program's flash and RAM, why, and whether that is within limits.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::Severity;
use embcc_report::difference::Difference;
use embcc_report::keepers::Keepers;
use embcc_report::sizes::{Region, Sizes};
use embcc_report::{Lack, Program};
use serde_json::{Value, json};

use super::images::{DEFAULT_TOP, Image, print_json, print_text};
use super::values::{malformed, number, pair};
use crate::options::{Argument, Key, MapKey, StackKey};
use crate::page::Page;
use crate::session::{Failure, OutputFile, Session};
use crate::source::file_name;

const TREEMAP: Page = Page {
    markup: include_str!("treemap.html"),
    style: include_str!("treemap.css"),
    scripts: &[include_str!("squarify.js"), include_str!("treemap.js")],
};

#[derive(Default)]
struct Command {
    paths: Vec<String>,
    top: Option<usize>,
    symbols: Vec<String>,
    old: Option<String>,
    is_json: bool,
    page: Option<String>,
    link_map: Option<String>,
    regions: Vec<Region>,
    limits: Vec<Limit>,
}

enum Limit {
    Flash(u64),
    Ram(u64),
    Region { name: String, amount: u64, is_percentage: bool },
}

pub(super) fn run(session: &mut Session, arguments: Vec<Argument>) -> Result<(), Failure> {
    let mut command = Command::default();
    for argument in arguments {
        match argument {
            Argument::Input(path) => command.paths.push(path),
            Argument::Option { key: Key::Map(key), value } => command.apply(key, value)?,
            Argument::Option { key: Key::Stack(StackKey::Json), .. } => command.is_json = true,
            Argument::Option { .. } => return Err(Failure::stray_option()),
        }
    }
    let [path] = &command.paths[..] else {
        return Err(Failure::Usage("name one image; to compare it with another, add --diff OLD".into()));
    };
    let image = Image::read(session, path)?;
    let mut program = image.program()?;
    if let Some(path) = &command.link_map {
        let learnt = program.learn_from_map(&String::from_utf8_lossy(&session.read_input(path)?));
        learnt.map_err(|error| Failure::Unreadable(format!("{path}: {error}")))?;
    }
    command.complete(session, path, &mut program);
    let sizes = Sizes::of(&program);
    let excesses = command.excesses(&sizes)?;
    command.report(session, &image, &sizes)?;
    if let Some(page) = &command.page {
        let mut data = Keepers::of(&sizes).rows();
        data["image"] = file_name(path).into();
        let bytes = TREEMAP.render(file_name(path), &data);
        session.print_or_write(Vec::from([OutputFile::plain(page, bytes.into_bytes())]))?;
    }
    excesses.iter().for_each(|text| session.report_line(Severity::Error, &format!("{path}: {text}")));
    if excesses.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

impl Command {
    fn apply(&mut self, key: MapKey, value: String) -> Result<(), Failure> {
        match key {
            MapKey::Top => {
                self.top = Some(if value == "all" { usize::MAX } else { number(&value, "a count")? })
            }
            MapKey::Why => self.symbols.push(value),
            MapKey::Diff => self.old = Some(value),
            MapKey::Page => self.page = Some(value),
            MapKey::LinkMap => self.link_map = Some(value),
            MapKey::Region => {
                let [name, origin, length] = Vec::from_iter(value.split(':'))[..] else {
                    return Err(malformed(&value, "NAME:ORIGIN:LENGTH"));
                };
                let (origin, length) = (number(origin, "an address")?, number(length, "a size")?);
                self.regions.push(Region { name: name.into(), origin, length, used: 0 });
            }
            MapKey::MostFlash => self.limits.push(Limit::Flash(number(&value, "a size")?)),
            MapKey::MostRam => self.limits.push(Limit::Ram(number(&value, "a size")?)),
            MapKey::MostInRegion => {
                let (name, most) = pair(&value, "NAME=SIZE or NAME=PERCENT%")?;
                let amount = number(most.strip_suffix('%').unwrap_or(most), "a size or a whole percentage")?;
                self.limits.push(Limit::Region {
                    name: name.into(),
                    amount,
                    is_percentage: most.ends_with('%'),
                });
            }
        }
        Ok(())
    }

    /// Adds the regions that were given, and says what the report must go without.
    fn complete(&self, session: &Session, path: &str, program: &mut Program<'_>) {
        self.regions.iter().for_each(|region| program.add_region(region.clone()));
        let (lack, consequence) = match program.lack {
            Some(lack @ (Lack::Stripped | Lack::Embx)) => (lack, "only its sections are shown"),
            Some(lack) if self.link_map.is_none() => {
                (lack, "for its regions and files, give the linker's map with --map")
            }
            _ => return,
        };
        if self.symbols.is_empty() {
            session.report_line(Severity::Warning, &format!("{path}: {lack}; {consequence}"));
        }
    }

    fn report(&self, session: &mut Session, image: &Image, sizes: &Sizes<'_>) -> Result<(), Failure> {
        let top = self.top.unwrap_or(if self.is_json { usize::MAX } else { DEFAULT_TOP });
        let (mut text, mut value) = (String::new(), json!({}));
        if let Some(path) = &self.old {
            let old = Image::read(session, path)?;
            let mut program = old.program()?;
            self.complete(session, path, &mut program);
            let difference = Difference::between(&Sizes::of(&program), sizes);
            if self.is_json { value = difference.json(top) } else { text = difference.text(top) }
        } else if self.symbols.is_empty() && self.is_json {
            value = sizes.json(top);
        } else if self.symbols.is_empty() && self.page.is_none() {
            text = sizes.text(top);
        }
        if !self.symbols.is_empty() {
            let (keepers, names) = (Keepers::of(sizes), self.symbols.iter());
            let answered = match self.is_json {
                true => names
                    .map(|name| keepers.json(name))
                    .collect::<Result<Value, _>>()
                    .map(|all| value["why"] = all),
                false => names
                    .map(|name| keepers.text(name))
                    .collect::<Result<String, _>>()
                    .map(|all| text += &all),
            };
            answered.map_err(|error| image.failure(error))?;
        }
        if self.is_json { print_json(session, &value) } else { print_text(session, &text) }
    }

    /// A message for each limit that is passed. A region's length is always one.
    fn excesses(&self, sizes: &Sizes<'_>) -> Result<Vec<String>, Failure> {
        let of_region = |region: &Region, most| (format!("region '{}'", region.name), region.used, most);
        let mut amounts: Vec<_> =
            sizes.regions().iter().map(|region| of_region(region, region.length)).collect();
        for limit in &self.limits {
            amounts.push(match limit {
                Limit::Flash(most) => ("flash".into(), sizes.total.flash, *most),
                Limit::Ram(most) => ("RAM".into(), sizes.total.ram, *most),
                Limit::Region { name, amount, is_percentage } => {
                    let names = || {
                        sizes
                            .regions()
                            .iter()
                            .map(|region| region.name.as_str())
                            .chain(["or one from --region"])
                    };
                    let region = sizes.regions().iter().find(|region| region.name == *name);
                    let region = region.ok_or_else(|| Failure::unknown("region", name, names()))?;
                    let share = u64::try_from(u128::from(region.length) * u128::from(*amount) / 100)
                        .unwrap_or(u64::MAX);
                    of_region(region, if *is_percentage { share } else { *amount })
                }
            });
        }
        let passed = amounts.into_iter().filter(|(_, used, most)| used > most);
        Ok(passed
            .map(|(what, used, most)| {
                format!("{what} takes {used} bytes, {} over the limit of {most}", used - most)
            })
            .collect())
    }
}
