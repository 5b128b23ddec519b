//! `nm`, `size`, `objcopy`, `strip` and `objdump` against GNU's, on files that GCC and GNU ld made.

mod dump;

use anyhow::{Result, ensure};

use crate::compiler::Compiler;
use crate::folders::{self, repository};
use crate::options::Options;
use crate::process::{Invocation, Shell};
use crate::runner::Case;

/// The start of the names of GNU's tools, and what makes a program with them.
const MACHINES: [(&str, &str, &str); 3] = [
    ("x86-64", "", ""),
    ("arm", "arm-none-eabi-", "-mcpu=cortex-m4 -nostdlib -emain -Wl,-Tdata=0x9000,--defsym=printf=main"),
    ("riscv", "riscv64-unknown-elf-", "-nostdlib -emain -Wl,--defsym=printf=main"),
];
const LISTINGS: &str = "nm; nm -gS; nm -n; nm -P; nm -Pg -td; nm -u; nm --defined-only -r; nm -A; nm -pj; \
    nm --size-sort; nm -S --size-sort; nm -a; size; size -t; size -A; size -Ax; size -G; size -o";
/// Both results of each must have the same symbols and sections.
const EDITS: &str = "; -g; --strip-unneeded; -x; --only-keep-debug; -R .comment; -W initialized -L zeroed; \
    --redefine-sym constant=text --globalize-symbol own_zeroed; -G main; --localize-hidden; --prefix-symbols=p_; \
    --rename-section .settings=.config; --update-section .settings=four; --strip-unneeded -K own_function";
const IMAGES: &str = "-O binary -j .text; -O binary -j .*data --gap-fill 0xff; -O ihex -j .absent";
const OUTPUT: &str = "constant 18 42\n";

pub fn cases(compiler: &Compiler, _: &Options) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for (machine, prefix, linking) in MACHINES {
        let checks = [
            ("list", Tools::list as Check),
            ("edit", Tools::edit),
            ("image", Tools::image),
            ("dump", dump::tables),
            ("code", dump::code),
        ];
        let native =
            [("run", Tools::run_edited as Check), ("embed", Tools::embed), ("refuse", dump::refusals)];
        for (name, check) in checks.into_iter().chain(native.into_iter().filter(|_| prefix.is_empty())) {
            let tools = Tools { ours: compiler.clone(), prefix };
            cases.push(Case::new(format!("{machine}/{name}"), move |shell| {
                tools.prepare(linking, shell)?;
                check(&tools, shell)
            }));
        }
    }
    for target in dump::OTHER_TARGETS {
        let ours = compiler.clone();
        cases.push(Case::new(format!("{target}/code"), move |shell| {
            dump::code_of_clang(&ours, target, shell)
        }));
    }
    Ok(cases)
}

type Check = fn(&Tools, &mut Shell) -> Result<()>;

struct Tools {
    ours: Compiler,
    prefix: &'static str,
}

impl Tools {
    fn ours(&self, line: &str) -> Invocation {
        self.ours.command().args(line.split_whitespace())
    }

    fn gnu(&self, line: &str) -> Invocation {
        let mut words = line.split_whitespace();
        Invocation::new(format!("{}{}", self.prefix, words.next().unwrap_or("")))
            .args(words)
            .env("LC_ALL", "C")
    }

    fn prepare(&self, linking: &str, shell: &mut Shell) -> Result<()> {
        shell.write("sample.c", folders::read(&repository("tests/utilities/sample.c"))?)?;
        shell.write("four", 9u32.to_le_bytes())?;
        let steps =
            [&format!("gcc -g -O1 -c sample.c {linking}"), &format!("gcc sample.o -o program {linking}")];
        steps.into_iter().try_for_each(|line| shell.run(&self.gnu(line)).map(drop))?;
        shell.run(&self.gnu("ar rc library.a sample.o")).map(drop)
    }

    fn list(&self, shell: &mut Shell) -> Result<()> {
        for line in LISTINGS.split(';') {
            for files in ["library.a", "sample.o library.a program"] {
                let line = format!("{line} {files}");
                let [expected, actual] = [self.gnu(&line), self.ours(&line)].map(|tool| shell.run(&tool));
                shell.expect_output(&expected?, &actual?)?;
            }
        }
        Ok(())
    }

    /// What GNU's tools see in the file that `maker` makes. They must find nothing amiss.
    fn outline(&self, maker: &Invocation, shell: &mut Shell) -> Result<Vec<u8>> {
        shell.run(maker)?;
        let whole = shell.attempt(&self.gnu("readelf --wide --all result"))?;
        ensure!(whole.status.success() && !whole.stderr.contains("Warning"), "{}", whole.describe());
        // GNU's objcopy prefixes the marks of code and data too, which spoils them.
        let symbols = String::from_utf8(shell.run(&self.gnu("nm -S result"))?)?;
        let symbols: String = symbols.split_inclusive('\n').filter(|line| !line.contains("p_$")).collect();
        Ok([symbols.into_bytes(), shell.run(&self.gnu("size -A result"))?].concat())
    }

    fn edit(&self, shell: &mut Shell) -> Result<()> {
        for file in ["sample.o", "program"] {
            for options in EDITS.split(';') {
                let line = format!("objcopy {options} {file} result");
                let expected = self.outline(&self.gnu(&line), shell)?;
                let actual = self.outline(&self.ours(&line), shell)?;
                shell.expect_output(&expected, &actual)?;
            }
        }
        Ok(())
    }

    fn image(&self, shell: &mut Shell) -> Result<()> {
        for options in IMAGES.split(';') {
            let line = format!("objcopy {options} program result");
            let [expected, actual] = [self.gnu(&line), self.ours(&line)].map(|tool| {
                shell.run(&tool)?;
                let bytes = folders::read(&shell.folder.join("result"))?;
                // GNU's names an entry point even where it stores nothing.
                anyhow::Ok(if options.contains("ihex") { bytes[bytes.len() - 13..].to_vec() } else { bytes })
            });
            shell.expect_output(&expected?, &actual?)?;
        }
        Ok(())
    }

    fn expect_to_print(&self, program: &str, expected: &str, shell: &mut Shell) -> Result<()> {
        let output = shell.run(&Invocation::new(program))?;
        shell.expect_output(expected.as_bytes(), &output)
    }

    fn run_edited(&self, shell: &mut Shell) -> Result<()> {
        shell.run(&self.ours("objcopy --only-keep-debug program program.debug"))?;
        shell.run(&self.ours("strip program"))?;
        shell.run(
            &self.ours("objcopy --add-gnu-debuglink=program.debug --update-section .settings=four program"),
        )?;
        self.expect_to_print("./program", &OUTPUT.replace("42", "9"), shell)?;
        ensure!(shell.run(&self.gnu("nm program"))?.is_empty(), "symbols remain");
        let seen =
            shell.run(&Invocation::new("gdb").args(["-batch", "-ex", "ptype own_zeroed", "program"]))?;
        shell.expect_output(b"type = int [40]\n", &seen)?;

        shell.run(&self.ours("strip --strip-unneeded library.a"))?;
        shell.run(&self.ours("ranlib library.a"))?;
        shell.run(&self.gnu("gcc library.a -o relinked"))?;
        self.expect_to_print("./relinked", OUTPUT, shell)?;
        shell.write("globals", "\u{feff}main\r# data\r\nzeroed \r")?;
        shell.run(&self.ours("objcopy --keep-global-symbols=globals sample.o private.o"))?;
        let globals = shell.run(&self.gnu("nm -gj --defined-only private.o"))?;
        shell.expect_output(b"common\nmain\nzeroed\n", &globals)?;
        shell.expect_refusal(&self.ours("objcopy -R .data sample.o broken.o"), &["'.data' cannot be removed"])
    }

    fn embed(&self, shell: &mut Shell) -> Result<()> {
        shell.write("a-b.txt", "embedded\0")?;
        shell.write("main.c", "int puts(const char *); extern char _binary_a_b_txt_start[];\nint main(void) { puts(_binary_a_b_txt_start); }")?;
        let options =
            "-I binary -O elf64-x86-64 --rename-section .data=.rodata,alloc,load,readonly,data,contents";
        shell.run(&self.ours(&format!("objcopy {options} a-b.txt text.o")))?;
        shell.run(&self.gnu("gcc main.c text.o -Wl,--fatal-warnings -o embedding"))?;
        self.expect_to_print("./embedding", "embedded\n", shell)?;
        let symbols = shell.run(&self.gnu("nm text.o"))?;
        ensure!(
            String::from_utf8(symbols)?.contains("9 R _binary_a_b_txt_end"),
            "the bytes are not constants"
        );
        Ok(())
    }
}
