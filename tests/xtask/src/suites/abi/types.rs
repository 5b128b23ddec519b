//! Random C types, and random values of them.
//!
//! Calling conventions are most intricate for records that fit in a few registers, so most records are short
//! and many draw on floating types alone. A value is the list of its scalars, each with the path that reaches
//! it; the same list serves to initialize, assign and check.

use fastrand::Rng;

use super::target::Target;

/// A record or array with more scalars than this is not nested in another.
const NESTING_LIMIT: usize = 6;

#[derive(Clone, Copy)]
pub enum Scalar {
    Bool,
    Integer { name: &'static str, bits: u32, is_signed: bool },
    Pointer { bits: u32 },
    Real { name: &'static str, precision: u32 },
    Complex { name: &'static str, precision: u32 },
}

#[derive(Clone, Copy)]
pub enum Type {
    Scalar(Scalar),
    /// An index into [`Types::records`].
    Record(usize),
}

enum Shape {
    Plain,
    Array(usize),
    BitField(u32),
    UnnamedBitField(u32),
}

struct Member {
    element: Type,
    shape: Shape,
    attribute: String,
}

struct Record {
    is_union: bool,
    attribute: String,
    members: Vec<Member>,
}

/// One scalar of a value.
pub struct Leaf {
    /// Such as `.m1[2].m0`; empty if the whole value is a scalar.
    pub path: String,
    pub constant: String,
}

/// The types of one generated program.
pub struct Types {
    pub random: Rng,
    int_bits: u32,
    double_precision: u32,
    integers: Vec<Scalar>,
    reals: Vec<Scalar>,
    others: Vec<Scalar>,
    records: Vec<Record>,
}

impl Types {
    pub fn new(target: &Target, seed: u64, record_count: usize) -> Self {
        let mut widths = vec![("char", 8), ("short", 16), ("int", target.int_bits)];
        widths.extend([("long", target.long_bits), ("long long", 64)]);
        widths.extend(target.has_int128.then_some(("__int128", 128)));
        let both_signs =
            |&(name, bits)| [true, false].map(|is_signed| Scalar::Integer { name, bits, is_signed });
        let formats = [
            ("float", 24),
            ("double", target.double_precision),
            ("long double", target.long_double_precision),
        ];
        let mut others = vec![Scalar::Bool, Scalar::Pointer { bits: target.pointer_bits }];
        others.extend(formats.map(|(name, precision)| Scalar::Complex { name, precision }));
        let reals = [0, 0, 0, 1, 1, 2].map(|index| formats[index]);
        let mut types = Self {
            random: Rng::with_seed(seed),
            int_bits: target.int_bits,
            double_precision: target.double_precision,
            integers: widths.iter().flat_map(both_signs).collect(),
            reals: reals.map(|(name, precision)| Scalar::Real { name, precision }).into(),
            others,
            records: Vec::new(),
        };
        for _ in 0..record_count {
            let mut record = types.random_record();
            let is_wide_field = |member: &Member| {
                matches!(member.element, Type::Scalar(Scalar::Integer { bits: 128, .. }))
                    && matches!(member.shape, Shape::BitField(_) | Shape::UnnamedBitField(_))
            };
            if !target.packs_int128_fields && record.members.iter().any(is_wide_field) {
                record.attribute.clear();
            }
            types.records.push(record);
        }
        types
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.random.u32(..odds) == 0
    }

    /// A scalar that is real with a chance of `real_percent`.
    fn random_scalar(&mut self, real_percent: u32) -> Scalar {
        let choices = if self.random.u32(..100) < real_percent {
            &self.reals
        } else if self.one_in(4) {
            &self.others
        } else {
            &self.integers
        };
        choices[self.random.usize(..choices.len())]
    }

    pub fn random_real_percent(&mut self) -> u32 {
        [0, 30, 50, 100][self.random.usize(..4)]
    }

    pub fn random_type(&mut self, real_percent: u32) -> Type {
        if self.one_in(2) {
            Type::Record(self.random.usize(..self.records.len()))
        } else {
            Type::Scalar(self.random_scalar(real_percent))
        }
    }

    fn random_attribute(&mut self, odds: u32) -> String {
        match self.random.u32(..odds) {
            0 => " __attribute__((packed))".into(),
            1 => format!(" __attribute__((aligned({})))", 2 << self.random.u32(..5)),
            _ => String::new(),
        }
    }

    fn random_record(&mut self) -> Record {
        let real_percent = self.random_real_percent();
        let member_count = [0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 6, 9][self.random.usize(..16)];
        let favours_bit_fields = self.one_in(6);
        let members =
            (0..member_count).map(|_| self.random_member(real_percent, favours_bit_fields)).collect();
        Record { is_union: self.one_in(5), attribute: self.random_attribute(12), members }
    }

    fn random_member(&mut self, real_percent: u32, favours_bit_fields: bool) -> Member {
        let attribute = self.random_attribute(40);
        let scalar = self.random_scalar(if favours_bit_fields { 0 } else { real_percent });
        let mut element = Type::Scalar(scalar);
        let field_bits = match scalar {
            Scalar::Bool => Some(1),
            Scalar::Integer { bits, .. } => Some(bits.min(64)),
            _ => None,
        };
        if let Some(bits) = field_bits.filter(|_| favours_bit_fields || self.one_in(8)) {
            let width = self.random.u32(1..=bits);
            let shape = match self.random.u32(..12) {
                0 => Shape::UnnamedBitField(0),
                1 => Shape::UnnamedBitField(width),
                _ => Shape::BitField(width),
            };
            return Member { element, shape, attribute: String::new() };
        }
        if !self.records.is_empty() && self.one_in(4) {
            let nested = Type::Record(self.random.usize(..self.records.len()));
            if self.scalar_count(nested) <= NESTING_LIMIT {
                element = nested;
            }
        }
        let shape = if self.one_in(6) { Shape::Array(self.random.usize(1..=4)) } else { Shape::Plain };
        Member { element, shape, attribute }
    }

    fn scalar_count(&self, counted: Type) -> usize {
        let Type::Record(index) = counted else { return 1 };
        let in_member = |member: &Member| match member.shape {
            Shape::Array(length) => length * self.scalar_count(member.element),
            _ => self.scalar_count(member.element),
        };
        self.records[index].members.iter().map(in_member).sum()
    }

    pub fn name(&self, named: Type) -> String {
        match named {
            Type::Record(index) if self.records[index].is_union => format!("union r{index}"),
            Type::Record(index) => format!("struct r{index}"),
            Type::Scalar(scalar) => scalar.name(),
        }
    }

    /// The type as which a variadic argument arrives.
    pub fn promoted(&self, argument: Type) -> Type {
        let int = Scalar::Integer { name: "int", bits: self.int_bits, is_signed: true };
        Type::Scalar(match argument {
            Type::Scalar(Scalar::Bool) => int,
            Type::Scalar(Scalar::Integer { bits, .. }) if bits < self.int_bits => int,
            Type::Scalar(Scalar::Integer { name: "short", bits, is_signed }) => {
                Scalar::Integer { name: "int", bits, is_signed }
            }
            Type::Scalar(Scalar::Real { name: "float", .. }) => {
                Scalar::Real { name: "double", precision: self.double_precision }
            }
            _ => return argument,
        })
    }

    pub fn definitions(&self) -> String {
        let mut text = String::new();
        for (index, record) in self.records.iter().enumerate() {
            text += &format!("{} {{\n", self.name(Type::Record(index)));
            for (number, member) in record.members.iter().enumerate() {
                let declarator = match member.shape {
                    Shape::Plain => format!("m{number}"),
                    Shape::Array(length) => format!("m{number}[{length}]"),
                    Shape::BitField(width) => format!("m{number} : {width}"),
                    Shape::UnnamedBitField(width) => format!(": {width}"),
                };
                text += &format!("    {} {declarator}{};\n", self.name(member.element), member.attribute);
            }
            text += &format!("}}{};\n", record.attribute);
        }
        text
    }

    /// Constant expressions for every size, alignment and offset.
    pub fn layout_facts(&self) -> Vec<String> {
        let mut facts = Vec::new();
        for (index, record) in self.records.iter().enumerate() {
            let name = self.name(Type::Record(index));
            facts.extend([format!("sizeof({name})"), format!("__alignof__({name})")]);
            for (number, member) in record.members.iter().enumerate() {
                if matches!(member.shape, Shape::Plain | Shape::Array(_)) {
                    facts.push(format!("__builtin_offsetof({name}, m{number})"));
                }
            }
        }
        facts
    }

    pub fn random_value(&mut self, value_type: Type) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        collect_leaves(&self.records, value_type, String::new(), &mut self.random, &mut leaves);
        leaves
    }
}

fn collect_leaves(
    records: &[Record],
    value_type: Type,
    path: String,
    random: &mut Rng,
    leaves: &mut Vec<Leaf>,
) {
    let record = match value_type {
        Type::Scalar(scalar) => {
            return leaves.push(Leaf { path, constant: scalar.random_constant(None, random) });
        }
        Type::Record(index) => &records[index],
    };
    let count = record.members.len();
    let active = (record.is_union && count > 0).then(|| random.usize(..count));
    for (number, member) in record.members.iter().enumerate() {
        let path = format!("{path}.m{number}");
        match (&member.shape, member.element) {
            _ if active.is_some_and(|active| active != number) => {}
            (Shape::UnnamedBitField(_), _) => {}
            (&Shape::BitField(width), Type::Scalar(scalar)) => {
                leaves.push(Leaf { path, constant: scalar.random_constant(Some(width), random) });
            }
            (&Shape::Array(length), element) => (0..length).for_each(|index| {
                collect_leaves(records, element, format!("{path}[{index}]"), random, leaves)
            }),
            (_, element) => collect_leaves(records, element, path, random, leaves),
        }
    }
}

impl Scalar {
    fn name(self) -> String {
        match self {
            Self::Bool => "_Bool".into(),
            Self::Integer { name, is_signed: true, .. } => format!("signed {name}"),
            Self::Integer { name, is_signed: false, .. } => format!("unsigned {name}"),
            Self::Pointer { .. } => "void *".into(),
            Self::Real { name, .. } => name.into(),
            Self::Complex { name, .. } => format!("_Complex {name}"),
        }
    }

    /// A constant that uses all the bits of the type, or of a bit-field of `field_width`.
    fn random_constant(self, field_width: Option<u32>, random: &mut Rng) -> String {
        let digits = match self {
            Self::Bool => random.u8(..2).to_string(),
            Self::Integer { bits, is_signed, .. } => {
                let unused = 128 - field_width.unwrap_or(bits);
                let value = random.u128(..);
                let value =
                    if is_signed { (value.cast_signed() >> unused).cast_unsigned() } else { value >> unused };
                match field_width.unwrap_or(bits) {
                    128 => {
                        format!("((unsigned __int128){:#x}ull << 64 | {:#x}ull)", value >> 64, value as u64)
                    }
                    _ if is_signed => format!("(long long){:#x}ull", value as u64),
                    _ => format!("{value:#x}ull"),
                }
            }
            Self::Pointer { bits } => format!("(__UINTPTR_TYPE__){:#x}ull", random.u64(..) >> (64 - bits)),
            Self::Real { precision, .. } => {
                let (sign, significand) =
                    (if random.bool() { "-" } else { "" }, random.u128(..) >> (128 - precision));
                format!("{sign}{significand:#x}p{}L", random.i32(-40..20))
            }
            Self::Complex { name, precision } => {
                let mut part = || Self::Real { name, precision }.random_constant(None, random);
                return format!("__builtin_complex({}, {})", part(), part());
            }
        };
        format!("({}){digits}", self.name())
    }
}
