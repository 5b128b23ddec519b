//! The layout of each structure, union and enumeration: where the members lie, and the padding between them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{ByteOrder, HashMap, HashSet, Interner, Name};
use embcc_c::parse::Parser;
use embcc_c::types::{Member, RecordId, Type, TypeKind, Types};

use super::places::Places;
use super::text::{counted, push_line, table};
use super::{InspectOptions, Shown};

pub(super) fn show(parser: &mut Parser, options: &InspectOptions) -> Shown {
    while parser.next_definition().is_some() {}
    let (types, context) = (&parser.unit.types, &*parser.preprocessor.context);
    let mut aliases = HashMap::<Type, Vec<Name>>::default();
    parser
        .unit
        .typedefs
        .values()
        .filter(|typedef| typedef.is_global)
        .for_each(|typedef| aliases.entry(types.plain(typedef.ty)).or_default().push(typedef.name));
    let (mut text, mut names, mut places) = (String::new(), Vec::new(), Places::new(&context.sources));
    let members = types.tagged().filter_map(|ty| types.as_record(ty)).flat_map(|id| types.members(id));
    let shown_within =
        HashSet::from_iter(members.filter(|it| it.name.is_none()).filter_map(|it| types.as_record(it.ty)));
    let stands_alone = |ty: Type| {
        types.as_record(ty).is_none_or(|id| types.record(id).tag.is_some() || !shown_within.contains(&id))
    };
    for ty in types.tagged().filter(|ty| types.is_complete(*ty) && stands_alone(*ty)) {
        let (tag, position) = match types.kind(ty) {
            TypeKind::Record(id) => (types.record(id).tag, types.record(id).position),
            TypeKind::Enumeration(id) => (types.enumeration(id).tag, types.enumeration(id).position),
            _ => continue,
        };
        let aliases = aliases.remove(&ty).unwrap_or_default();
        let own =
            Vec::from_iter(tag.iter().chain(&aliases).map(|name| String::from(context.names.text(*name))));
        let is_shown = own
            .iter()
            .map(String::as_bytes)
            .chain([&b""[..]])
            .any(|name| options.shows(&context.sources, name, position));
        if is_shown {
            let mut layout = Layout { types, names: &context.names, rows: Vec::new(), padding: 0 };
            let facts = layout.describe(ty);
            let known_as = match own[tag.iter().len()..].join(", ") {
                names if names.is_empty() => names,
                names => format!(" (typedef {names})"),
            };
            let (name, size, align) =
                (types.display(ty, &context.names), types.size_of(ty), types.align_of(ty));
            text += if text.is_empty() { "" } else { "\n" };
            push_line(
                &mut text,
                &format!("{name}{known_as}: size {size}, align {align}{facts}"),
                &places.full(position),
            );
            text += &table(
                &layout.rows,
                if types.as_record(ty).is_some() { |column| column < 3 } else { |column| column < 2 },
            );
        }
        names.extend(own);
    }
    Shown { text, names }
}

struct Layout<'a> {
    types: &'a Types,
    names: &'a Interner,
    rows: Vec<Vec<String>>,
    /// In bits.
    padding: u128,
}

fn amount(bits: u128) -> String {
    match (bits / 8, bits % 8) {
        (bytes, 0) => counted(bytes, "byte"),
        (0, bits) => counted(bits, "bit"),
        (bytes, bits) => format!("{} and {}", counted(bytes, "byte"), counted(bits, "bit")),
    }
}

impl Layout<'_> {
    /// Fills the rows, and gives what else is to be said in the heading.
    fn describe(&mut self, ty: Type) -> String {
        let types = self.types;
        let Some(record) = types.as_record(ty) else {
            let TypeKind::Enumeration(id) = types.kind(ty) else { return String::new() };
            let enumeration = types.enumeration(id);
            let row = |(name, value): &(Name, i128)| {
                Vec::from([String::new(), format!("{value}"), self.names.text(*name).into()])
            };
            self.rows = enumeration.values.iter().map(row).collect();
            return enumeration
                .underlying
                .map(|ty| format!(", held as {}", types.display(ty, self.names)))
                .unwrap_or_default();
        };
        self.rows.push(["", "offset", "size", "member", "type"].map(String::from).to_vec());
        self.members(record, ty, 0, 0);
        let members = types.members(record);
        let is_plain = !types.record(record).is_union
            && members.iter().all(|member| {
                member.bit_field.is_none() && types.size_of(member.ty).is_multiple_of(member.align.into())
            });
        let least = members.iter().map(|member| types.size_of(member.ty)).fold(0, u64::saturating_add);
        match least.checked_next_multiple_of(types.align_of(ty).into()) {
            _ if self.padding == 0 => String::new(),
            Some(least) if is_plain && least < types.size_of(ty) => {
                format!(
                    ", {} of padding; size {least} with the most aligned members first",
                    amount(self.padding)
                )
            }
            _ => format!(", {} of padding", amount(self.padding)),
        }
    }

    /// Where a member starts and how much it takes, in bits. They count in the order in which bit-fields are placed.
    fn extent(&self, member: &Member) -> (u128, u128) {
        let start = 8 * u128::from(member.offset);
        let Some(field) = member.bit_field else {
            return (start, 8 * u128::from(self.types.size_of(member.ty)));
        };
        let (shift, width) = (u128::from(field.shift), u128::from(field.width));
        match self.types.byte_order(member.ty) {
            ByteOrder::Little => (start + shift, width),
            ByteOrder::Big => (start + 8 * u128::from(field.unit_bytes) - shift - width, width),
        }
    }

    /// The members of an anonymous member are shown within it. The parser's limit bounds how deep those nest.
    fn members(&mut self, record: RecordId, ty: Type, base: u128, depth: usize) {
        let (types, mut end) = (self.types, base);
        let is_union = types.record(record).is_union;
        for member in
            types.members(record).iter().filter(|member| member.name.is_some() || member.bit_field.is_none())
        {
            let (start, size) = self.extent(member);
            self.pad(end, base + start, depth);
            let name = member.name.map_or("(anonymous)".into(), |name| self.names.text(name));
            self.row(
                (base + start, size, member.bit_field.is_some()),
                depth,
                &name,
                types.display(member.ty, self.names),
            );
            if let (None, Some(inner)) = (member.name, types.as_record(member.ty)) {
                let outside = self.padding;
                self.members(inner, member.ty, base + start, depth + 1);
                // Another member of a union may use those bits.
                self.padding = if is_union { outside } else { self.padding };
            }
            end = end.max(base + start + size);
        }
        self.pad(end, base + 8 * u128::from(types.size_of(ty)), depth);
    }

    /// The bits up to the end of a byte, whole bytes and the bits that are left each get a row.
    fn pad(&mut self, start: u128, end: u128, depth: usize) {
        let first_byte = start.next_multiple_of(8).min(end);
        for pair in [start, first_byte, (end / 8 * 8).max(first_byte), end]
            .windows(2)
            .filter(|pair| pair[0] < pair[1] && start < end)
        {
            let size = pair[1] - pair[0];
            self.padding += size;
            self.row((pair[0], size, size < 8), depth, "(padding)", String::new());
        }
    }

    fn row(&mut self, (start, size, in_bits): (u128, u128, bool), depth: usize, name: &str, ty: String) {
        let (offset, size) = match in_bits {
            true => (format!("{}:{}", start / 8, start % 8), counted(size, "bit")),
            false => (format!("{}", start / 8), format!("{}", size / 8)),
        };
        self.rows.push(Vec::from([String::new(), offset, size, format!("{}{name}", "  ".repeat(depth)), ty]));
    }
}
