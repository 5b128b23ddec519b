//! The stack report as text and as JSON.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde_json::{Value, json};

use super::{Cause, Kind, Obstacle, Report, Root};
use crate::table::table;

impl Cause {
    /// Its name in JSON, and the words that come before a function's name.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Recursion => ("recursion", "recursion in"),
            Self::IndirectCall => ("indirect-call", "an indirect call in"),
            Self::Alloca => ("alloca", "alloca or a variable-length array in"),
            Self::Foreign => ("foreign", "foreign code, whose frame is unknown, in"),
            Self::SetsStack => ("sets-stack", "assembly that may set the stack pointer in"),
            Self::GrowsInLoop => ("grows-in-loop", "assembly that takes stack inside a loop in"),
        }
    }
}

impl Obstacle {
    /// With the way there.
    fn account(&self) -> String {
        format!("{}: {}", self.summary(), self.path.join(" -> "))
    }

    fn summary(&self) -> String {
        format!("{} {}", self.cause.words().1, self.function)
    }
}

impl Kind {
    fn name(self) -> &'static str {
        ["entry", "handler", "last-resort", "uncalled"][self as usize]
    }
}

impl Root {
    fn depth(&self) -> String {
        if self.obstacles.is_empty() { self.bytes.to_string() } else { "unbounded".into() }
    }

    /// What adds up to its depth.
    fn steps(&self) -> impl Iterator<Item = (&str, String)> {
        let pushed = (self.pushed > 0).then_some(("(pushed before it starts)", self.pushed.to_string()));
        pushed.into_iter().chain(
            self.path
                .iter()
                .map(|(name, bytes)| (name.as_str(), bytes.map_or("?".into(), |bytes| bytes.to_string()))),
        )
    }

    fn text(&self) -> String {
        let role = match self.kind {
            Kind::Entry => "entry point",
            Kind::LastResort => "stops the program, so it is not in the total",
            _ if self.activations > 1 => &format!("handler, counted {} times", self.activations),
            _ => "handler",
        };
        let mut text = format!(
            "{} ({role}): {}{}\n",
            self.name,
            self.depth(),
            if self.obstacles.is_empty() { " bytes" } else { "" }
        );
        for obstacle in &self.obstacles {
            text += &format!("  {}\n", obstacle.account());
        }
        if self.unlisted > 0 {
            text += &format!("  and {} more causes\n", self.unlisted);
        }
        if !self.obstacles.is_empty() {
            text += &format!("  the deepest path that is known takes {} bytes:\n", self.bytes);
        }
        for (name, bytes) in self.steps() {
            text += &format!("{bytes:>8}  {name}\n");
        }
        text + "\n"
    }

    fn json(&self) -> Value {
        let path = self.path.iter().map(|(name, bytes)| json!({ "function": name, "bytes": bytes }));
        let causes = self
            .obstacles
            .iter()
            .map(|it| json!({ "cause": it.cause.words().0, "function": it.function, "path": it.path }));
        json!({
            "name": self.name, "kind": self.kind.name(), "bound": self.obstacles.is_empty().then_some(self.bytes),
            "known": self.bytes, "activations": self.activations, "pushed": self.pushed,
            "path": Value::from_iter(path), "unbounded": Value::from_iter(causes),
        })
    }
}

impl Report {
    /// What the total is made of.
    fn sum(&self) -> String {
        let handlers = self.handlers().count();
        let entry = self.roots.first().map_or("", |root| &root.name);
        match self.nesting {
            0 => entry.into(),
            1 if handlers == 1 => format!("{entry} and the handler"),
            1 => format!("{entry} and the deepest handler"),
            count if count == handlers => format!("{entry} and {count} nested handlers"),
            count => format!("{entry} and the {count} deepest handlers, nested"),
        }
    }

    /// The report, with at most `top` of the functions that nothing is known to call.
    pub fn text(&self, top: usize) -> String {
        let (uncalled, roots): (Vec<&Root>, Vec<&Root>) =
            self.roots.iter().partition(|root| root.kind == Kind::Uncalled);
        let mut text: String = roots.into_iter().map(Root::text).collect();
        if !uncalled.is_empty() {
            text += "Not in the total, since their addresses are taken but no known call leads to them:\n";
            let rows = uncalled.iter().take(top).map(|root| {
                [
                    root.depth(),
                    root.name.clone(),
                    root.obstacles.first().map(Obstacle::summary).unwrap_or_default(),
                ]
            });
            let rest = (uncalled.len() > top)
                .then(|| [String::new(), format!("({} more)", uncalled.len() - top), String::new()]);
            text += &table([">Bytes", "Function", ""], rows.chain(rest));
        }
        text + &match self.bound() {
            Some(bytes) => format!("Worst case: {bytes} bytes ({})\n", self.sum()),
            None => "Worst case: unbounded\n".into(),
        }
    }

    /// The same for programs to read.
    pub fn json(&self) -> Value {
        let roots = Value::from_iter(self.roots.iter().map(Root::json));
        json!({ "bound": self.bound(), "known": self.total, "nesting": self.nesting, "roots": roots })
    }

    /// Why the stack may not fit in `limit` bytes, and a note for each way there.
    pub fn excess(&self, limit: u64) -> Option<(String, Vec<String>)> {
        match self.bound() {
            Some(bytes) if bytes <= limit => {
                let uncalled = self.roots.iter().filter(|root| root.kind == Kind::Uncalled);
                let names = Vec::from_iter(uncalled.take(10).map(|root| format!("'{}'", root.name)));
                (!names.is_empty()).then(|| {
                    let text = format!(
                        "the limit of {limit} bytes cannot be checked, since no known call leads to these functions, \
                         whose addresses are taken: {}; account for them with --stack-handler, --stack-entry, \
                         --stack-calls or --stack-ignore",
                        names.join(", ")
                    );
                    (text, Vec::new())
                })
            }
            Some(bytes) => {
                let notes = self.worst_case().map(|root| {
                    let steps = Vec::from_iter(root.steps().map(|(name, bytes)| format!("{name} {bytes}")));
                    format!("{} bytes: {}", root.bytes, steps.join(" + "))
                });
                Some((
                    format!("the stack may take {bytes} bytes ({}), over the limit of {limit}", self.sum()),
                    notes.collect(),
                ))
            }
            None => {
                let obstacles = self.counted().flat_map(|root| &root.obstacles).take(10);
                let notes = obstacles.map(Obstacle::account);
                let advice = "--stack-calls and --stack-assume state what the image does not tell".into();
                Some((
                    format!("the stack is unbounded, so the limit of {limit} bytes cannot be met"),
                    notes.chain([advice]).collect(),
                ))
            }
        }
    }
}
