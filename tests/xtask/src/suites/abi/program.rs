//! Writes the caller and the callee for one seed.
//!
//! Both sides are given the same constants: one stores them and the other compares. They use nothing of the C
//! library but `printf`, so that either linker's library will do.

use anyhow::Result;

use super::target::Target;
use super::types::{Leaf, Type, Types};
use crate::process::Shell;

const RECORD_COUNT: usize = 40;
const FUNCTION_COUNT: usize = 40;
const GLOBAL_COUNT: usize = 20;

const PRELUDE: &str = r#"int printf(const char *, ...);
extern int failures;
extern const unsigned long callee_layout[];
void fail(const char *file, int line, const char *condition);
#ifdef __AVR__
#define CHECK(condition) if (!(condition)) fail(__FILE__, __LINE__, "")
#else
#define CHECK(condition) if (!(condition)) fail(__FILE__, __LINE__, #condition)
#endif
"#;

const FAIL: &str = r#"int failures;
void fail(const char *file, int line, const char *condition) {
    printf("%s:%d: error: %s\n", file, line, condition);
    failures++;
}
"#;

/// The text of the three files.
pub struct Program {
    interface: String,
    caller: String,
    callee: String,
}

/// A variable and what it is to hold.
struct Value {
    name: String,
    value_type: Type,
    leaves: Vec<Leaf>,
}

impl Value {
    fn random(name: String, value_type: Type, types: &mut Types) -> Self {
        Self { name, value_type, leaves: types.random_value(value_type) }
    }

    fn declaration(&self, types: &Types) -> String {
        format!("{} {}", types.name(self.value_type), self.name)
    }

    fn initialized(&self, types: &Types) -> String {
        let initializer = match self.value_type {
            Type::Scalar(_) => self.leaves[0].constant.clone(),
            Type::Record(_) => {
                format!("{{ {}}}", self.each_leaf(|path, value| format!("{path} = {value}, ")))
            }
        };
        format!("{} = {initializer};\n", self.declaration(types))
    }

    /// Defines a local variable, filled by an initializer or by assignments.
    fn local_definition(&self, types: &mut Types) -> String {
        if types.one_in(2) {
            return format!("    {}", self.initialized(types));
        }
        let assignments = self.each_leaf(|path, value| format!("    {}{path} = {value};\n", self.name));
        format!("    {};\n{assignments}", self.declaration(types))
    }

    fn checks(&self) -> String {
        self.each_leaf(|path, value| format!("    CHECK({}{path} == {value});\n", self.name))
    }

    fn each_leaf(&self, text: impl Fn(&str, &str) -> String) -> String {
        self.leaves.iter().map(|leaf| text(&leaf.path, &leaf.constant)).collect()
    }
}

pub fn generate(target: &Target, seed: u64) -> Program {
    let mut types = Types::new(target, seed, RECORD_COUNT);
    let mut program = Program {
        interface: format!("{PRELUDE}{}", types.definitions()),
        caller: format!("#include \"interface.h\"\n{FAIL}"),
        callee: "#include \"interface.h\"\n".into(),
    };
    program.add_data(&mut types);
    let mut calls = String::new();
    // An 8-bit machine has room for fewer.
    for number in 0..if target.pointer_bits == 16 { FUNCTION_COUNT / 3 } else { FUNCTION_COUNT } {
        program.add_function(number, target, &mut types);
        calls += &format!("    call{number}();\n");
    }
    program.caller +=
        &format!("int main(void) {{\n    check_data();\n{calls}    return failures != 0;\n}}\n");
    program
}

impl Program {
    /// Leaves `interface.h`, `caller.c` and `callee.c` in the shell's folder.
    pub fn write(self, shell: &Shell) -> Result<()> {
        shell.write("interface.h", self.interface)?;
        shell.write("caller.c", self.caller)?;
        shell.write("callee.c", self.callee)
    }

    /// The callee publishes its layouts and some static values, and the caller checks them.
    fn add_data(&mut self, types: &mut Types) {
        let facts = types.layout_facts();
        self.callee +=
            &format!("const unsigned long callee_layout[] = {{\n    {}\n}};\n", facts.join(",\n    "));
        self.caller += "void check_data(void) {\n";
        for (index, fact) in facts.iter().enumerate() {
            self.caller += &format!("    CHECK(callee_layout[{index}] == {fact});\n");
        }
        for number in 0..GLOBAL_COUNT {
            let global = Value::random(format!("global{number}"), types.random_type(30), types);
            self.interface += &format!("extern {};\n", global.declaration(types));
            self.callee += &global.initialized(types);
            self.caller += &global.checks();
        }
        self.caller += "}\n";
    }

    fn add_function(&mut self, number: usize, target: &Target, types: &mut Types) {
        let real_percent = types.random_real_percent();
        let most_arguments = if types.one_in(2) { 5 } else { target.argument_registers + 6 };
        let count = types.random.usize(..=most_arguments);
        let is_variadic = count > 0 && types.one_in(3);
        let named_count = if is_variadic { types.random.usize(1..=count) } else { count };
        let argument = |index| {
            let chosen = types.random_type(real_percent);
            // `va_start` is defined only after a parameter that promotion leaves alone.
            let chosen =
                if is_variadic && index + 1 == named_count { types.promoted(chosen) } else { chosen };
            Value::random(format!("a{index}"), chosen, types)
        };
        let arguments: Vec<_> = (0..count).map(argument).collect();
        let (named, unnamed) = arguments.split_at(named_count);
        let result =
            (!types.one_in(10)).then(|| Value::random("result".into(), types.random_type(40), types));

        let mut parameters: Vec<_> = named.iter().map(|parameter| parameter.declaration(types)).collect();
        parameters.extend(is_variadic.then(|| "...".into()));
        parameters.extend(named.is_empty().then(|| "void".into()));
        let result_type = result.as_ref().map_or("void".into(), |result| types.name(result.value_type));
        let signature = format!("{result_type} function{number}({})", parameters.join(", "));
        self.interface += &format!("{signature};\n");

        self.callee += &format!("{signature} {{\n");
        if is_variadic {
            self.callee += &fetch_unnamed(&named[named_count - 1], unnamed, types);
        }
        self.caller += &format!("void call{number}(void) {{\n");
        for argument in &arguments {
            self.caller += &argument.local_definition(types);
            self.callee += &argument.checks();
        }
        let names: Vec<_> = arguments.iter().map(|argument| &*argument.name).collect();
        let call = format!("function{number}({})", names.join(", "));
        if let Some(result) = result {
            self.callee += &format!("{}    return result;\n", result.local_definition(types));
            self.caller += &format!("    {} = {call};\n{}", result.declaration(types), result.checks());
        } else {
            self.caller += &format!("    {call};\n");
        }
        self.caller += "}\n";
        self.callee += "}\n";
    }
}

fn fetch_unnamed(last_named: &Value, unnamed: &[Value], types: &Types) -> String {
    let mut text =
        format!("    __builtin_va_list list;\n    __builtin_va_start(list, {});\n", last_named.name);
    for argument in unnamed {
        let arriving = types.name(types.promoted(argument.value_type));
        text += &format!("    {arriving} {} = __builtin_va_arg(list, {arriving});\n", argument.name);
    }
    text + "    __builtin_va_end(list);\n"
}
