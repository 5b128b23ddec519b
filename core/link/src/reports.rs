//! What a link tells about itself when asked, in the formats of GNU ld, which other tools parse.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::SortCompactly;

use crate::image::Layout;
use crate::inputs::InputSection;
use crate::live::Live;
use crate::matching::{Fate, Matching};
use crate::outputs::Step;
use crate::script::{Action, Command};
use crate::symbols::Anchor;
use crate::{Link, text};

/// The width of the map's first column. A longer name gets a line of its own.
const NAME_WIDTH: usize = 16;

/// The sections that garbage collection removed.
pub fn removed(link: Link<'_>, matching: &Matching, live: &Live) -> Vec<String> {
    let sections = link.inputs.sections();
    let removed = sections.filter(|(id, section)| {
        !live.contains(*id) && matching[*id] != Fate::Discarded && section.size() != 0
    });
    let lines = removed.map(|(id, section)| {
        format!(
            "removing unused section '{}' in file '{}'",
            text(&section.name),
            link.inputs.owner(id).origin
        )
    });
    lines.collect()
}

/// How full each region is.
pub fn memory_usage(layout: Layout<'_>) -> String {
    let size = |bytes: u64| {
        let units = [(30, "GB"), (20, "MB"), (10, "KB")].into_iter();
        let (shift, unit) = units
            .into_iter()
            .find(|(shift, _)| bytes != 0 && bytes.trailing_zeros() >= *shift)
            .unwrap_or((0, "B"));
        format!("{} {unit}", bytes >> shift)
    };
    let mut report = String::from("Memory region         Used Size  Region Size  %age Used\n");
    for (region, usage) in layout.link.script.regions.iter().zip(&layout.addresses.regions) {
        let (used, length) = (usage.next - usage.origin, usage.length);
        let hundredths = (u128::from(used) * 10_000 + u128::from(length) / 2) / u128::from(length.max(1));
        let (name, whole, fraction) = (text(&region.name.text), hundredths / 100, hundredths % 100);
        report += &format!("{name:>16}: {:>13}{:>13}{whole:>7}.{fraction:02}%\n", size(used), size(length));
    }
    report
}

struct Map<'link> {
    layout: Layout<'link>,
    /// The global symbols that objects define, by section and address.
    symbols: Vec<(InputSection, u64, &'link [u8])>,
    /// The width of an address, with its `0x`.
    width: usize,
    text: String,
}

/// Where every section and global symbol went.
pub fn map(layout: Layout<'_>) -> String {
    let Layout { link, outputs, addresses, .. } = layout;
    let defined = link.symbols.names().filter_map(|name| {
        let definition = link.symbols.named(name);
        let Anchor::Section(section) = definition.anchor else { return None };
        Some((section, layout.locate(definition, 0)?.0, link.symbols.globals.names.bytes(name)))
    });
    let width = 2 + 2 * embcc_obj::Format::of(link.target).address_size() as usize;
    let mut map =
        Map { layout, symbols: defined.collect(), width, text: "\nDiscarded input sections\n\n".into() };
    map.symbols.sort_compactly();
    for (id, section) in link.inputs.sections().filter(|(id, _)| outputs.homes[*id].is_none()) {
        map.input(id, 0, section.size());
    }

    map.text += &format!("\nMemory Configuration\n\n{:17}{:19}{:19}Attributes\n", "Name", "Origin", "Length");
    for (region, usage) in link.script.regions.iter().zip(&addresses.regions) {
        let (origin, length) = (format!("{:#0width$x}", usage.origin), format!("{:#0width$x}", usage.length));
        map.text +=
            &format!("{:16} {origin:18} {length:18} {}\n", text(&region.name.text), text(&region.attributes));
    }

    map.text += "\nLinker script and memory map\n";
    for step in &outputs.steps {
        match *step {
            Step::Action(action) => map.action(action),
            Step::Output(id) => {
                let (output, extent) = (&outputs.sections[id], addresses.extent(id));
                if extent.size != 0 {
                    let stored = format!("load address {:#0width$x}", extent.load_address);
                    map.text += "\n";
                    map.row(
                        &text(output.name),
                        extent.address,
                        extent.size,
                        if extent.load_address == extent.address { "" } else { &stored },
                    );
                }
                for command in output.commands() {
                    match command {
                        Command::Action(action) => map.action(action),
                        Command::Inputs(rule) => map.placed_inputs(&outputs.taken[*rule]),
                        Command::Data(..) | Command::Fill(_) => {}
                    }
                }
                map.placed_inputs(&output.orphans);
            }
        }
    }
    map.text
}

impl Map<'_> {
    fn row(&mut self, name: &str, address: u64, size: u64, remark: &str) {
        let width = self.width;
        let name = if name.len() < NAME_WIDTH - 1 {
            format!("{name:NAME_WIDTH$}")
        } else {
            format!("{name}\n{:NAME_WIDTH$}", "")
        };
        self.text += format!("{name}{address:#0width$x} {size:#10x} {remark}").trim_end();
        self.text += "\n";
    }

    fn input(&mut self, id: InputSection, address: u64, size: u64) {
        let inputs = self.layout.link.inputs;
        if size != 0 {
            self.row(
                &format!(" {}", text(&inputs.section(id).name)),
                address,
                size,
                &format!("{}", inputs.owner(id).origin),
            );
        }
    }

    fn placed_inputs(&mut self, inputs: &[InputSection]) {
        for &id in inputs {
            self.input(
                id,
                self.layout.addresses.inputs[id].unwrap_or(0),
                self.layout.contents.section(id).size(),
            );
            let mut next = self.symbols.partition_point(|symbol| symbol.0 < id);
            while let Some(&(_, address, name)) = self.symbols.get(next).filter(|symbol| symbol.0 == id) {
                self.symbol(address, name);
                next += 1;
            }
        }
    }

    fn action(&mut self, action: &Action) {
        if let Action::Assign(assignment) = action
            && let Some(value) = self.layout.addresses.symbols[assignment.symbol]
        {
            self.symbol(value.number, self.layout.link.symbols.globals.names.bytes(assignment.symbol));
        }
    }

    fn symbol(&mut self, address: u64, name: &[u8]) {
        let width = self.width;
        self.text += &format!("{0:NAME_WIDTH$}{address:#0width$x}{0:NAME_WIDTH$}{1}\n", "", text(name));
    }
}
