//! The parser and checker: one pass from tokens to typed trees and static data.
//!
//! Functions that read tokens are named for the grammar's rules and build nodes through `check`, which
//! applies the typing rules and folds constants. A syntax error returns `Err` up to the nearest statement or
//! declaration, which skips ahead. Any other error gives a node of the error type, about which nothing more
//! is said.

mod analysis;
mod asm;
mod attributes;
mod bit_precise;
mod block;
mod builtin_types;
mod builtins;
mod check;
mod compound_literals;
mod conformance;
mod constant_forms;
mod conventions;
mod declaration;
mod declaration_rules;
mod declarator;
mod enumerations;
mod expression;
mod fallthrough;
mod function;
mod hooks;
mod initial_values;
mod initializer;
mod jumps;
mod keywords;
mod linkage;
mod named_constants;
mod optimize;
mod pragma;
mod primary;
mod recovery;
mod report;
mod scope;
mod specifiers;
mod standard_attributes;
mod statement;
mod suggestions;
mod switch;
mod tags;
mod tokens;
mod type_words;

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use embcc_base::{HashMap, Interner, Name, Position, Reported};
use embcc_pp::{FeatureQuery, Options, Preprocessor, Token, TokenKind};

use self::keywords::{Keyword, Keywords};
use crate::constant::Evaluator;
use crate::dialect::Dialect;
use crate::tree::{Body, ExprId, StmtId};
use crate::types::{Type, Types};
use crate::unit::{Definition, GlobalId, StaticData, StringId, StringLiteral, TypedefId, Unit};
use crate::warn::Facts;

/// How deeply expressions, statements, declarators, initializers and types may nest, all counted together.
pub const NESTING_LIMIT: u32 = 256;

/// `Err` means that a syntax error has been reported and the tokens are out of step.
type Parsed<T> = Result<T, Reported>;

/// Answers `__has_builtin`, `__has_attribute`, `__has_c_attribute` and `__has_feature`.
pub fn has_feature(options: &Options, query: FeatureQuery, name: &[u8]) -> bool {
    match query {
        FeatureQuery::Builtin => builtins::exists(name),
        FeatureQuery::Attribute => attributes::is_supported(name, options),
        FeatureQuery::StandardAttribute => standard_attributes::exists(name),
        FeatureQuery::Feature => matches!(
            name,
            b"c_alignas"
                | b"c_alignof"
                | b"c_atomic"
                | b"c_generic_selections"
                | b"c_static_assert"
                | b"c_thread_local"
        ),
    }
}

/// Reads one translation unit, a definition at a time.
pub struct Parser<'a> {
    /// The source of tokens, whose context holds the names and diagnostics.
    pub preprocessor: Preprocessor<'a>,
    /// What has been declared so far.
    pub unit: Unit,
    /// The tree of the function that was last handed on.
    pub body: Body,
    /// What attributes may ask of the machine's calling convention.
    pub conventions: embcc_ir::Conventions,
    pub(crate) dialect: Dialect<'a>,

    token: Token,
    /// Which keyword `token` is.
    keyword: Keyword,
    lookahead: Option<Token>,
    previous: Token,
    recovery: recovery::Recovery,
    keywords: Keywords,
    open: tokens::OpenBrackets,
    nesting: u32,
    /// The greatest depth that the tree of the present postfix expression reaches.
    deepest: u32,
    /// Whether the rest of the unit is being ignored.
    has_given_up: bool,

    scopes: scope::Scopes,
    facts: Facts,
    pragmas: pragma::Pragmas,
    function: Option<function::Function>,
    jumps: jumps::Jumps,
    /// Whether compound literals have static storage even inside a function.
    in_static_initializer: bool,
    /// Whether the operand of `sizeof` or `_Alignof` is being read, where even at file scope a length may vary.
    is_measuring: bool,
    /// The structures, unions and enumerations whose braces are open.
    open_tags: Vec<Type>,
    /// Inside a parameter list, where it first has `[*]`.
    open_prototype: Option<Option<Position>>,
    /// From C23, the types of each tag that differ in their contents.
    tag_definitions: HashMap<Name, Vec<Type>>,
    /// The pairs of definitions to compare again when a record becomes complete.
    undecided_definitions: HashMap<Type, Vec<(Type, Type)>>,
    /// The promoted parameters of each old-style definition, which a later prototype must agree with.
    old_style_definitions: HashMap<GlobalId, Vec<Type>>,
    /// The attributes that were read before it was known that a declaration follows.
    leading: attributes::Attributes,
    constants: named_constants::NamedConstants,
    conformance: conformance::Conformance,
    forms: constant_forms::ConstantForms,
    /// How many bytes the runs of `#embed` have taken.
    embedded_bytes: u64,
    strings: HashMap<StringLiteral, StringId>,
    /// For a debugger: the latest `typedef` of a name at a position.
    typedef_ids: HashMap<(Name, Position), TypedefId>,
    /// The contents of the `const` objects and compound literals that constant expressions may read.
    readable: HashMap<GlobalId, StaticData>,
    /// How many bytes the static objects so far store.
    initialized_bytes: u64,
    va_list: Option<Type>,
    ready: VecDeque<Definition>,
    is_finished: bool,

    // Stacks shared by all levels of the recursion, so that its frames stay small and nothing is allocated.
    statements: Vec<StmtId>,
    arguments: Vec<ExprId>,
    derivations: Vec<declarator::Derivation>,
    /// Assignments to temporaries, such as array sizes, that must run before the construct being read.
    pending: Vec<ExprId>,
    text: Vec<u8>,
}

impl<'a> Parser<'a> {
    /// Starts on a unit. The standard and the data model are the preprocessor's.
    pub fn new(preprocessor: Preprocessor<'a>, dialect: Dialect<'a>) -> Self {
        let options = *preprocessor.options();
        let start = Token::new(TokenKind::End, Position::NONE);
        let mut parser = Self {
            keywords: Keywords::new(
                &mut preprocessor.context.names,
                options.standard,
                options.strict,
                options.data_model.has_program_space,
            ),
            preprocessor,
            unit: Unit::new(options.data_model),
            body: Body::default(),
            dialect: Dialect { library_builtins: dialect.library_builtins && options.hosted, ..dialect },
            token: start,
            keyword: Keyword::None,
            lookahead: None,
            previous: start,
            recovery: recovery::Recovery::default(),
            open: tokens::OpenBrackets::default(),
            nesting: 0,
            deepest: 0,
            has_given_up: false,
            scopes: scope::Scopes::default(),
            facts: Facts::default(),
            pragmas: pragma::Pragmas::default(),
            conventions: Default::default(),
            function: None,
            jumps: jumps::Jumps::default(),
            in_static_initializer: false,
            is_measuring: false,
            open_tags: Vec::new(),
            open_prototype: None,
            tag_definitions: HashMap::default(),
            undecided_definitions: HashMap::default(),
            old_style_definitions: HashMap::default(),
            leading: attributes::Attributes::default(),
            constants: named_constants::NamedConstants::default(),
            conformance: conformance::Conformance::default(),
            forms: constant_forms::ConstantForms::default(),
            embedded_bytes: 0,
            strings: HashMap::default(),
            typedef_ids: HashMap::default(),
            readable: HashMap::default(),
            initialized_bytes: 0,
            va_list: None,
            ready: VecDeque::new(),
            is_finished: false,
            statements: Vec::new(),
            arguments: Vec::new(),
            derivations: Vec::new(),
            pending: Vec::new(),
            text: Vec::new(),
        };
        parser.declare_builtin_types();
        parser.advance();
        if parser.at(TokenKind::End) && parser.is_pedantic() {
            parser.extension(parser.token, "a file without any declaration");
        }
        parser
    }

    /// Reads up to the end of the next definition. After an error it checks the rest and gives `None`.
    pub fn next_definition(&mut self) -> Option<Definition> {
        loop {
            if self.error_count() > 0 {
                self.ready.clear();
            }
            if !self.ready.is_empty() || self.is_finished {
                return self.ready.pop_front();
            }
            self.body.clear();
            self.facts.clear();
            if self.at(TokenKind::End) {
                self.finish_unit();
                if self.dialect.library_has_hooks {
                    self.mark_unrelated_names();
                }
                self.withdraw_guesses();
                self.analyse(|analysis| analysis.unit());
                self.is_finished = true;
            } else {
                self.recovering_at_file_scope(|parser| parser.maybe_extension(Self::external_declaration));
            }
        }
    }

    #[inline]
    fn error_count(&self) -> u32 {
        self.preprocessor.context.diagnostics.error_count()
    }

    #[inline]
    fn types(&self) -> &Types {
        &self.unit.types
    }

    #[inline]
    fn names(&self) -> &Interner {
        &self.preprocessor.context.names
    }

    fn intern(&mut self, text: &[u8]) -> Name {
        self.preprocessor.context.names.intern(text)
    }

    fn evaluator(&self) -> Evaluator<'_> {
        Evaluator {
            unit: &self.unit,
            body: &self.body,
            names: self.names(),
            readable: &self.readable,
            before_start: self.in_static_initializer,
            is_required: self.in_static_initializer,
            reads_locals: self.in_static_initializer,
            depth: 0,
        }
    }
}
