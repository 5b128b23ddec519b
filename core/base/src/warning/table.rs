//! Every warning. The options, `#pragma GCC diagnostic`, `--help-warnings` and the manual all read this table.
//!
//! A row reads: variant, name, default, groups, explanation. The groups are the other names that reach the
//! warning, the narrowest first. One that starts with `-` can only turn it off.

macro_rules! warnings {
    (@default on) => { true };
    (@default off) => { false };
    ($($variant:ident $name:literal $default:ident [$($group:literal),*] $text:literal;)*) => {
        /// A kind of warning.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Warning {
            $(#[doc = $text] $variant,)*
        }

        impl Warning {
            /// Every kind, in the order of the manual.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        pub(super) const ROWS: &[Row] = &[$(Row {
            name: $name,
            is_default: warnings!(@default $default),
            groups: &[$($group),*],
            text: $text,
        }),*];
    };
}

pub(super) struct Row {
    pub name: &'static str,
    pub is_default: bool,
    pub groups: &'static [&'static str],
    pub text: &'static str,
}

warnings! {
    // Code that ISO C forbids, and that has a meaning all the same.
    Pedantic "pedantic" off [] "Anything else that the chosen standard forbids";
    LongLong "long-long" off ["pedantic"] "`long long` is used before C99, under `-pedantic`";
    VariadicMacros "variadic-macros" off ["pedantic"] "A macro takes `...` before C99 or names it, under `-pedantic`";
    OverlengthStrings "overlength-strings" off ["pedantic"] "A string is longer than the standard promises to allow, under `-pedantic`";
    ConstraintViolation "constraint-violation" on [] "Something else breaks a constraint of the standard, and is harmless";
    StaticInInline "static-in-inline" on ["static-local-in-inline"] "An inline definition uses a static name, or has a static variable";
    ImplicitInt "implicit-int" on ["implicit"] "A declaration has no type, from C99 on";
    ImplicitFunctionDeclaration "implicit-function-declaration" on ["implicit"] "A function is called without a declaration, from C99 on";
    IntConversion "int-conversion" on [] "A pointer and an integer are mixed without a cast";
    IncompatiblePointerTypes "incompatible-pointer-types" on [] "Pointers to different types are mixed without a cast";
    DiscardedQualifiers "discarded-qualifiers" on ["incompatible-pointer-types-discards-qualifiers"] "A pointer loses `const` or `volatile` without a cast";
    PointerSign "pointer-sign" off ["all", "pedantic"] "Pointers to types that differ only in sign are mixed";
    PointerIntegerCompare "pointer-integer-compare" on [] "A pointer is compared with an integer";
    CompareDistinctPointerTypes "compare-distinct-pointer-types" on [] "Pointers to different types are compared";
    ReturnMismatch "return-mismatch" on ["return-type"] "`return` has a value where none is wanted, or the reverse";
    ExcessInitializers "excess-initializers" on [] "An object has more initializers than room";
    MissingDeclarations "missing-declarations" on [] "A declaration declares nothing";
    UndefinedInternal "undefined-internal" on [] "A static function is used but never defined";
    ImplicitlyUnsignedLiteral "implicitly-unsigned-literal" on [] "A decimal constant fits no signed type";

    // The preprocessor.
    Cpp "cpp" on ["#warnings"] "`#warning`";
    PragmaMessages "pragma-messages" on ["#pragma-messages"] "`#pragma GCC warning`";
    Pragmas "pragmas" on ["ignored-pragmas"] "A pragma is malformed";
    UnknownPragmas "unknown-pragmas" off ["all"] "A pragma is another compiler's";
    MacroRedefined "macro-redefined" on ["builtin-macro-redefined"] "A macro is defined again in another way";
    ExtraTokens "extra-tokens" on ["endif-labels"] "A directive has words after its end";
    UnknownEscapeSequence "unknown-escape-sequence" on [] "A backslash comes before a character that it does not change";
    Multichar "multichar" on [] "A character constant has several characters";
    Comment "comment" off ["comments", "all"] "A comment holds `/*`, or a backslash continues a `//` comment";
    Undef "undef" off [] "`#if` reads a name that is not a macro";

    // Declarations.
    AttributeWarning "attribute-warning" on [] "A function with the attribute warning is called";
    Attributes "attributes" on ["unknown-attributes"] "An attribute is unknown or misplaced";
    DeprecatedDeclarations "deprecated-declarations" on ["deprecated"] "Something marked `deprecated` is used";
    TentativeDefinitionArray "tentative-definition-array" on [] "An array never gets a length";
    IgnoredQualifiers "ignored-qualifiers" off ["extra"] "A function's result is `const` or `volatile`";
    MissingBraces "missing-braces" off ["all"] "The initializer of an inner array or structure has no braces";
    MissingFieldInitializers "missing-field-initializers" off ["extra"] "An initializer without designators leaves members out";
    Shadow "shadow" off ["shadow=global"] "A local name hides one at file scope";
    ShadowLocal "shadow=local" off ["shadow", "shadow=global"] "A local name hides a local variable or parameter";
    StrictPrototypes "strict-prototypes" off [] "A function is declared without the types of its parameters";
    OldStyleDefinition "old-style-definition" off [] "A function is defined without a prototype";
    MissingPrototypes "missing-prototypes" off [] "An external function is defined with no prototype before it";
    NestedExterns "nested-externs" off [] "An `extern` declaration is inside a function";
    Vla "vla" off [] "An array has a variable length";

    // What is never used.
    UnusedVariable "unused-variable" off ["unused", "all"] "A local or static variable is never used";
    UnusedConstVariable "unused-const-variable" off ["unused-variable", "unused", "all"] "A static constant outside headers is never used";
    UnusedButSetVariable "unused-but-set-variable" off ["unused", "all"] "A local variable is assigned and never read";
    UnusedParameter "unused-parameter" off ["-unused", "extra"] "A parameter is never used";
    UnusedButSetParameter "unused-but-set-parameter" off ["-unused", "extra"] "A parameter is assigned and never read";
    UnusedFunction "unused-function" off ["unused", "all"] "A static function that is not inline is never used";
    UnusedLabel "unused-label" off ["unused", "all"] "Nothing jumps to a label";
    UnusedLocalTypedefs "unused-local-typedefs" off ["unused-local-typedef", "unused", "all"] "A `typedef` in a function is never used";
    UnusedValue "unused-value" off ["unused", "all"] "A value is computed and thrown away";
    UnusedResult "unused-result" on [] "The result of a `warn_unused_result` or `nodiscard` function is thrown away";

    // Control flow.
    Uninitialized "uninitialized" off ["all", "extra"] "A variable is read where no path has set it";
    MaybeUninitialized "maybe-uninitialized" off ["sometimes-uninitialized", "uninitialized", "all", "extra"] "A variable is read unset whenever some branch is taken";
    ReturnType "return-type" off ["all"] "A function can end without returning its value";
    InvalidNoreturn "invalid-noreturn" on [] "A `noreturn` function can return";
    ReturnLocalAddr "return-local-addr" on ["return-stack-address"] "A function returns the address of its own variable";
    InfiniteRecursion "infinite-recursion" off ["all"] "Every path through a function calls it again";
    ImplicitFallthrough "implicit-fallthrough" off ["extra"] "One case runs into the next, and no attribute or comment says so";
    Switch "switch" off ["all"] "A switch on an enumeration has neither a case for some constant nor `default`, or has a case for none";
    SwitchEnum "switch-enum" off [] "A switch on an enumeration leaves a constant to `default`";
    SwitchDefault "switch-default" off [] "A switch has no `default`";
    EmptyRange "empty-range" on [] "A range of cases holds no value";
    EmptyBody "empty-body" off ["extra"] "A lone `;` is the body of `if` or `else`";
    DanglingElse "dangling-else" off ["parentheses", "all"] "An `else` could be read as belonging to an outer `if`";
    MisleadingIndentation "misleading-indentation" off ["all"] "A statement is indented as if `if`, `else` or a loop governed it";

    // Expressions.
    Parentheses "parentheses" off ["all"] "An assignment is a condition, or operators with a surprising precedence meet";
    LogicalNotParentheses "logical-not-parentheses" off ["-parentheses", "all"] "`!` applies to the left side of a comparison only";
    SequencePoint "sequence-point" off ["unsequenced", "all"] "A variable is modified and used in no set order";
    SignCompare "sign-compare" off ["extra"] "A value that may be negative is compared with an unsigned one";
    TypeLimits "type-limits" off ["extra"] "The range of a type decides a comparison";
    TautologicalCompare "tautological-compare" off ["all"] "A variable is compared with itself, or masked bits with a value that they cannot have";
    BoolCompare "bool-compare" off ["all"] "A truth value is compared with a constant that decides the result";
    BoolOperation "bool-operation" off ["all"] "`~` applies to a truth value";
    EnumCompare "enum-compare" off ["all"] "Values of different enumerations are compared";
    FloatEqual "float-equal" off [] "Floating values are compared with `==` or `!=`";
    Address "address" off ["all"] "An address that cannot be null is tested, or a string literal's is compared";
    CharSubscripts "char-subscripts" off ["all"] "An index has type `char`";
    ArrayBounds "array-bounds" off ["all"] "A constant index is outside its array";
    DivByZero "div-by-zero" on ["division-by-zero"] "The divisor is the constant 0";
    ShiftCountNegative "shift-count-negative" on [] "A shift count is a negative constant";
    ShiftCountOverflow "shift-count-overflow" on [] "A constant shift count is not less than the width";
    ShiftOverflow "shift-overflow" on [] "A signed constant is shifted past its sign bit";
    ShiftNegativeValue "shift-negative-value" off ["extra"] "A negative constant is shifted left";
    Overflow "overflow" on ["integer-overflow", "constant-conversion"] "A constant does not fit its type";
    SizeofArrayArgument "sizeof-array-argument" on [] "`sizeof` measures a parameter that is written as an array";
    SizeofPointerDiv "sizeof-pointer-div" off ["all"] "The size of a pointer is divided by that of what it points to";

    // Calls.
    Format "format" off ["format=2", "all"] "The arguments of a function like `printf` or `scanf` do not suit its format";
    FormatExtraArgs "format-extra-args" off ["format", "format=2", "all"] "A format leaves arguments unused";
    FormatSecurity "format-security" off ["-format", "format=2"] "A format is not a literal, and no argument follows it";
    Nonnull "nonnull" off ["all"] "A null constant is passed for a `nonnull` parameter";
    SizeofPointerMemaccess "sizeof-pointer-memaccess" off ["all"] "A function like `memset` is given the size of the pointer that it is given";
    MemsetTransposedArgs "memset-transposed-args" off ["all"] "`memset` is given the length 0 and another value";
    Varargs "varargs" on [] "`va_start` or `va_arg` is misused";

    // Conversions.
    Conversion "conversion" off [] "An implicit conversion to a narrower integer may change a value";
    SignConversion "sign-conversion" off ["conversion"] "An implicit conversion may change a value's sign";
    FloatConversion "float-conversion" off ["conversion"] "An implicit conversion from a floating type may change a value";
    DoublePromotion "double-promotion" off [] "A `float` becomes a `double` without a cast";
    EnumConversion "enum-conversion" off ["extra"] "A value of one enumeration is converted to another without a cast";
    CastQual "cast-qual" off [] "A cast takes `const` or `volatile` from what a pointer points to";
    PointerToIntCast "pointer-to-int-cast" on [] "A pointer is cast to a narrower integer";
    IntToPointerCast "int-to-pointer-cast" on [] "A variable integer is cast to a wider pointer";

    // The other tools.
    UnknownWarningOption "unknown-warning-option" on [] "`-W` names a warning that neither EmbCC, GCC nor Clang has";
    Assembler "assembler" on [] "The assembler's warnings";
    Linker "linker" on [] "The linker's warnings";
}
