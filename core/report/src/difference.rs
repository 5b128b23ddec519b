//! What has grown and shrunk between two programs. Things are matched by name.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Reverse;

use embcc_base::{HashMap, SortCompactly};
use serde_json::{Value, json};

use crate::program::stem;
use crate::sizes::{Piece, Sizes, Usage};
use crate::table::table;

/// Something whose size differs.
struct Change {
    name: String,
    old: Option<Usage>,
    new: Option<Usage>,
}

impl Change {
    /// Of flash and of RAM. A program's total fits.
    fn growth(&self) -> [i64; 2] {
        let [old, new] = [self.old, self.new].map(Option::unwrap_or_default);
        [new.flash as i64 - old.flash as i64, new.ram as i64 - old.ram as i64]
    }

    /// The largest comes first, and of equals, what is still there.
    fn rank(&self) -> impl Ord {
        (Reverse(self.growth().map(i64::unsigned_abs).into_iter().max()), self.new.is_none(), &self.name)
    }

    fn status(&self) -> &'static str {
        match (self.old, self.new) {
            (None, _) => "added",
            (_, None) => "removed",
            _ => "changed",
        }
    }

    fn json(&self) -> Value {
        let usage = |usage: Option<Usage>| usage.map(|it| json!({ "flash": it.flash, "ram": it.ram }));
        let [flash, ram] = self.growth();
        json!({
            "name": self.name, "status": self.status(), "flash": flash, "ram": ram,
            "old": usage(self.old), "new": usage(self.new),
        })
    }
}

/// The changes from one program to another, the largest first.
pub struct Difference {
    total: Change,
    /// Each one's name, and its old and new use.
    regions: Vec<(String, u64, u64)>,
    /// Sections, files and symbols.
    lists: [Vec<Change>; 3],
}

fn changes(mut old: HashMap<String, Usage>, new: HashMap<String, Usage>) -> Vec<Change> {
    let kept = new.into_iter().map(|(name, usage)| Change { old: old.remove(&name), new: Some(usage), name });
    let mut changes: Vec<Change> = kept.filter(|change| change.old != change.new).collect();
    changes.extend(old.into_iter().map(|(name, usage)| Change { name, old: Some(usage), new: None }));
    changes.sort_compactly_by(|left, right| left.rank().cmp(&right.rank()));
    changes
}

fn signed(number: i128) -> String {
    if number == 0 { "0".into() } else { format!("{number:+}") }
}

impl Difference {
    /// Compares two programs.
    pub fn between(old: &Sizes<'_>, new: &Sizes<'_>) -> Self {
        let names: [fn(&Piece<'_>) -> String; 3] = [
            |piece| piece.section.name.to_string(),
            |piece| piece.file.to_string(),
            |piece| stem(&piece.name()).into(),
        ];
        let earlier: HashMap<_, _> = old.regions().iter().map(|region| (&region.name, region.used)).collect();
        let regions =
            new.regions().iter().filter_map(|it| Some((it.name.clone(), *earlier.get(&it.name)?, it.used)));
        Self {
            total: Change { name: "total".into(), old: Some(old.total), new: Some(new.total) },
            regions: regions.collect(),
            lists: names.map(|name| changes(old.grouped(name), new.grouped(name))),
        }
    }

    /// The report, with at most `top` rows in each list.
    pub fn text(&self, top: usize) -> String {
        let regions = self.regions.iter().map(|(name, old, new)| {
            [name.clone(), old.to_string(), new.to_string(), signed(i128::from(*new) - i128::from(*old))]
        });
        let mut text = table(["Region", ">Before", ">After", ">Change"], regions);
        for (title, list) in ["Section", "File", "Symbol"].into_iter().zip(&self.lists) {
            let rows = list.iter().take(top).map(|change| {
                let [flash, ram] = change.growth().map(|bytes| signed(bytes.into()));
                [flash, ram, change.name.clone(), change.status().replace("changed", "")]
            });
            let rest = list.get(top..).filter(|rest| !rest.is_empty()).map(|rest| {
                let [flash, ram] =
                    [0, 1].map(|kind| signed(rest.iter().map(|it| i128::from(it.growth()[kind])).sum()));
                [flash, ram, format!("({} more)", rest.len()), String::new()]
            });
            text += &table([">Flash", ">RAM", title, ""], rows.chain(rest));
        }
        let [flash, ram] = self.total.growth().map(|bytes| signed(bytes.into()));
        let now = self.total.new.unwrap_or_default();
        text + &format!("Total: {flash} bytes of flash (now {}), {ram} of RAM (now {})\n", now.flash, now.ram)
    }

    /// The same for programs to read.
    pub fn json(&self, top: usize) -> Value {
        let [sections, files, symbols] =
            self.lists.each_ref().map(|list| Value::from_iter(list.iter().take(top).map(Change::json)));
        let regions =
            self.regions.iter().map(|(name, old, new)| json!({ "name": name, "old": old, "new": new }));
        json!({
            "total": self.total.json(), "regions": Value::from_iter(regions),
            "sections": sections, "files": files, "symbols": symbols,
        })
    }
}
