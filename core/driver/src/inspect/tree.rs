//! The typed tree, a node to a line. Chains of operators nest without limit, so a stack stands in for recursion.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::entity::EntitySet;
use embcc_base::{FloatFormat, Interner, Name, Position, TargetFloat};
use embcc_c::parse::Parser;
use embcc_c::tree::{Body, ExprId, ExprKind, Initializer, LabelId, LocalId, StmtId, StmtKind};
use embcc_c::unit::{AddressTarget, Definition, GlobalId, ObjectDefinition, StringId, Unit};

use super::places::Places;
use super::text::{counted, push_line, word_for};
use super::{InspectOptions, Shown};

/// Deeper nodes give their depth as a number, or the text would grow with its square.
const DEEPEST_INDENT: usize = 40;
/// How much of a string or of an object's first value is shown.
const BYTES_SHOWN: usize = 48;

#[derive(Clone, Copy)]
enum Node {
    Stmt(StmtId),
    Expr(ExprId),
}

/// A node's children, each with the part that it plays if that is not plain.
type Children = Vec<(String, Node)>;

/// A line that waits for the source map: its depth, its text and its position.
type Line = (usize, String, Position);

pub(super) fn show(parser: &mut Parser, options: &InspectOptions) -> Shown {
    let (mut lines, mut names) = (Vec::new(), Vec::new());
    while let Some(definition) = parser.next_definition() {
        let context = &*parser.preprocessor.context;
        let mut printer =
            Printer { unit: &parser.unit, body: &parser.body, names: &context.names, lines: &mut lines };
        let id = match &definition {
            Definition::Function(function) => function.global,
            Definition::Object(object) => object.global,
            Definition::Register(global) => *global,
            Definition::Asm(text, position) => {
                lines
                    .extend(options.only.is_empty().then(|| (0, format!("asm {}", quoted(text)), *position)));
                continue;
            }
        };
        let (global, name) = (&parser.unit.globals[id], printer.global(id));
        if options.shows(&context.sources, name.as_bytes(), global.position) {
            match &definition {
                Definition::Function(function) => printer.function(id, function.body),
                Definition::Object(object) => printer.object(0, object),
                _ => printer.declaration(0, "register", id),
            }
        }
        names.push(name);
    }
    let (mut text, mut places) = (String::new(), Places::new(&parser.preprocessor.context.sources));
    let mut home = Position::NONE;
    for (depth, line, position) in lines {
        let number = if depth > DEEPEST_INDENT { format!("[{depth}] ") } else { String::new() };
        let note = if depth == 0 { places.full(position) } else { places.near(position, home) };
        home = if depth == 0 { position } else { home };
        push_line(&mut text, &format!("{}{number}{line}", "  ".repeat(depth.min(DEEPEST_INDENT))), &note);
    }
    Shown { text, names }
}

fn quoted(bytes: &[u8]) -> String {
    let rest = if bytes.len() > BYTES_SHOWN { "..." } else { "" };
    format!("\"{}\"{rest}", bytes[..bytes.len().min(BYTES_SHOWN)].escape_ascii())
}

struct Printer<'a> {
    unit: &'a Unit,
    body: &'a Body,
    names: &'a Interner,
    lines: &'a mut Vec<Line>,
}

impl Printer<'_> {
    /// What the parser made goes by its number.
    fn name(&self, name: Option<Name>, number: u32) -> String {
        name.map_or_else(|| format!("#{number}"), |name| self.names.text(name).into())
    }

    fn global(&self, id: GlobalId) -> String {
        self.name(self.unit.globals[id].name, id.as_u32())
    }

    fn local(&self, id: LocalId) -> String {
        self.name(self.body[id].name, id.as_u32())
    }

    fn label(&self, id: LabelId) -> String {
        self.name(self.body[id].name, id.as_u32())
    }

    fn string(&self, id: StringId) -> String {
        quoted(self.names.bytes(self.unit.strings[id].bytes))
    }

    fn typed(&self, text: &str, ty: embcc_c::types::Type) -> String {
        format!("{text} : {}", self.unit.types.display(ty, self.names))
    }

    fn declaration(&mut self, depth: usize, kind: &str, id: GlobalId) {
        let global = &self.unit.globals[id];
        self.lines.push((
            depth,
            self.typed(&format!("{kind} {}", self.global(id)), global.ty),
            global.position,
        ));
    }

    fn object(&mut self, depth: usize, ObjectDefinition { global, data }: &ObjectDefinition) {
        self.declaration(depth, "object", *global);
        let is_zero = data.bytes.iter().all(|byte| *byte == 0);
        let first = if is_zero { String::new() } else { format!(": {}", quoted(&data.bytes)) };
        self.lines.push((depth + 1, format!("{}{first}", counted(data.size.into(), "byte")), Position::NONE));
        for relocation in &data.relocations {
            let target = match relocation.target {
                AddressTarget::Global(id) => self.global(id),
                AddressTarget::String(id) => self.string(id),
                AddressTarget::Label(id) => self.label(id),
                AddressTarget::LabelDifference(end, start) => {
                    format!("{} - {}", self.label(end), self.label(start))
                }
            };
            let addend =
                if relocation.addend == 0 { String::new() } else { format!(" {:+}", relocation.addend) };
            self.lines.push((
                depth + 1,
                format!("at {}: address of {target}{addend}", relocation.offset),
                Position::NONE,
            ));
        }
    }

    fn function(&mut self, id: GlobalId, root: StmtId) {
        let body = self.body;
        self.declaration(0, "function", id);
        for &id in &body.parameters {
            self.lines.push((
                1,
                self.typed(&format!("parameter {}", self.local(id)), body[id].ty),
                body[id].position,
            ));
        }
        body.statics.iter().for_each(|object| self.object(1, object));
        let (mut pending, mut shown) =
            (Vec::from([(1, (String::new(), Node::Stmt(root)))]), EntitySet::new());
        while let Some((depth, (part, node))) = pending.pop() {
            let mut children = Children::new();
            let (text, position) = match node {
                Node::Stmt(id) => (self.statement(id, &mut children), body[id].position),
                Node::Expr(id) => {
                    let mut text = self.typed(&self.expression(id, &mut children), body[id].ty);
                    // Parents may share a node, at every level.
                    if !shown.insert(id) && !core::mem::take(&mut children).is_empty() {
                        text += ", as above";
                    }
                    (text, body[id].position)
                }
            };
            self.lines.push((
                depth,
                if part.is_empty() { text } else { format!("{part}: {text}") },
                position,
            ));
            pending.extend(children.into_iter().rev().map(|child| (depth + 1, child)));
        }
    }

    fn statement(&self, id: StmtId, children: &mut Children) -> String {
        let (body, expr, stmt) = (self.body, |id| Some(Node::Expr(id)), |id| Some(Node::Stmt(id)));
        let mut add = |part: &str, node: Option<Node>| children.extend(node.map(|node| (part.into(), node)));
        let (word, parts): (&str, &[(&str, Option<Node>)]) = match body[id].kind {
            StmtKind::Block(list) => {
                body[list].iter().for_each(|id| add("", stmt(*id)));
                ("block", &[])
            }
            StmtKind::Expression(value) => ("evaluate", &[("", expr(value))]),
            StmtKind::Declare(local, initializer) => {
                match initializer {
                    Initializer::None => {}
                    Initializer::Value(value) => add("", expr(value)),
                    Initializer::Stores(list) | Initializer::ZeroThenStores(list) => body[list]
                        .iter()
                        .for_each(|store| add(&format!("at {}", store.offset), expr(store.value))),
                }
                let zeroed =
                    if matches!(initializer, Initializer::ZeroThenStores(_)) { " zeroed" } else { "" };
                return self.typed(&format!("declare{zeroed} {}", self.local(local)), body[local].ty);
            }
            StmtKind::If { condition, then, otherwise } => {
                ("if", &[("", expr(condition)), ("then", stmt(then)), ("else", otherwise.and_then(stmt))])
            }
            StmtKind::Loop { condition, step, body } => (
                "loop",
                &[("while", condition.and_then(expr)), ("step", step.and_then(expr)), ("", stmt(body))],
            ),
            StmtKind::DoWhile(body, condition) => ("do", &[("", stmt(body)), ("while", expr(condition))]),
            StmtKind::Switch(value, switch, cases) => {
                add("", expr(value));
                add("", stmt(cases));
                let ranges = body[switch].cases.iter().map(|case| {
                    let high =
                        if case.high == case.low { String::new() } else { format!(" to {}", case.high) };
                    format!("{}{high}: {}", case.low, self.label(case.label))
                });
                let default = body[switch].default.map(|label| format!("default: {}", self.label(label)));
                return format!("switch {}", Vec::from_iter(ranges.chain(default)).join(", "));
            }
            StmtKind::Label(label) => return format!("label {}", self.label(label)),
            StmtKind::Goto(label) => return format!("goto {}", self.label(label)),
            StmtKind::ComputedGoto(address) => ("computed-goto", &[("", expr(address))]),
            StmtKind::Break => ("break", &[]),
            StmtKind::Continue => ("continue", &[]),
            StmtKind::Return(value) => ("return", &[("", value.and_then(expr))]),
            StmtKind::Asm(asm) => {
                for operand in body[asm].outputs.iter().chain(&body[asm].inputs) {
                    add(&quoted(self.names.bytes(operand.constraint)), expr(operand.expr));
                }
                return format!("asm {}", quoted(&body[asm].template));
            }
        };
        parts.iter().for_each(|(part, node)| add(part, *node));
        word.into()
    }

    fn expression(&self, id: ExprId, children: &mut Children) -> String {
        use ExprKind::*;
        let (body, types) = (self.body, &self.unit.types);
        let mut statement = None;
        let (text, operands): (alloc::string::String, &[ExprId]) = match body[id].kind {
            Error => ("error".into(), &[]),
            Local(local) => (format!("local {}", self.local(local)), &[]),
            Global(global) => (format!("global {}", self.global(global)), &[]),
            String(string) => (format!("string {}", self.string(string)), &[]),
            Dereference(pointer) => ("dereference".into(), &[pointer]),
            Member(record, member) => {
                (format!("member {}", self.name(types.member(member).name, member.as_u32())), &[record])
            }
            Part(complex, part) => (format!("{}-part", word_for(&part)), &[complex]),
            Lane(vector, index) => ("lane".into(), &[vector, index]),
            CompoundLiteral(_, declaration) => {
                statement = Some(declaration);
                ("compound-literal".into(), &[])
            }
            Integer(_) | Bits(_) if let Some(number) = body.integer(types, id) => (
                if types.is_signed(body[id].ty) {
                    format!("{number}")
                } else {
                    format!("{}", number as u128)
                },
                &[],
            ),
            Bits(bits) if let Some(format) = types.float_format(body[id].ty) => {
                let nearest = TargetFloat { format, bits: body[bits] }.convert(FloatFormat::Binary64);
                (format!("{:?}", f64::from_bits(nearest.bits as u64)), &[])
            }
            Integer(_) | Bits(_) => ("constant".into(), &[]),
            Wide(bytes) => (format!("constant {}", quoted(self.names.bytes(bytes))), &[]),
            Load(place) => ("load".into(), &[place]),
            Address(place) => ("address".into(), &[place]),
            LabelAddress(label) => (format!("address of label {}", self.label(label)), &[]),
            Convert(conversion, value) => (format!("convert {}", word_for(&conversion)), &[value]),
            Complex(real, imaginary) => ("complex".into(), &[real, imaginary]),
            Unary(operator, value) => (word_for(&operator), &[value]),
            Not(condition) => ("logical-not".into(), &[condition]),
            Binary(operator, left, right) => (word_for(&operator), &[left, right]),
            Compare(comparison, left, right) => (word_for(&comparison), &[left, right]),
            PointerAdd { pointer, index, scale } => {
                (format!("pointer-add, scale {scale}"), &[pointer, index])
            }
            And(left, right) => ("logical-and".into(), &[left, right]),
            Or(left, right) => ("logical-or".into(), &[left, right]),
            Conditional(condition, first, second) => ("conditional".into(), &[condition, first, second]),
            Comma(first, second) => ("comma".into(), &[first, second]),
            Assign(place, value) => ("assign".into(), &[place, value]),
            Update { place, operand, result, gives_old } => (
                if gives_old { "update, gives the old value" } else { "update" }.into(),
                &[place, operand, result],
            ),
            OldValue => ("old-value".into(), &[]),
            Operand => ("operand".into(), &[]),
            Call(callee, arguments) => ("call".into(), &[&[callee], &body[arguments]].concat()),
            Builtin(builtin, arguments) => (format!("builtin {}", word_for(&builtin)), &body[arguments]),
            Statements(block, value) => {
                statement = Some(block);
                ("statements".into(), &Vec::from_iter(value))
            }
        };
        let nodes = statement.map(Node::Stmt).into_iter().chain(operands.iter().copied().map(Node::Expr));
        children.extend(nodes.map(|node| (Default::default(), node)));
        text
    }
}
