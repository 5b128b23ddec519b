//! Objects from `arm-none-eabi-gcc`, linked by us and run in QEMU.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use embcc_arm::relocate::Relocator;
use embcc_base::{Context, MemoryHost};
use embcc_link::{Input, Linked, Options, Request};
use embcc_obj::Place;

const PROGRAM: &str = include_str!("program.c");
const HARD: &str = "-mcpu=cortex-m4 -mfloat-abi=hard";

fn gcc(options: &str) -> Command {
    let mut command = Command::new("arm-none-eabi-gcc");
    command.args(options.split(' '));
    command
}

fn compile(name: &str, source: &str, options: &str) -> Vec<u8> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("arm-{name}.o"));
    let mut command = gcc(options);
    command.args(["-O2", "-xc", "-c", "-", "-o"]).arg(&path).stdin(Stdio::piped());
    let mut child = command.spawn().expect("arm-none-eabi-gcc runs; Debian's gcc-arm-none-eabi has it");
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    assert!(child.wait().unwrap().success());
    fs::read(path).unwrap()
}

fn link(files: &[(&str, &[u8])], options: Options) -> Result<Linked, String> {
    let host = MemoryHost::new().with_file("program.ld", include_str!("program.ld"));
    let inputs = files.iter().map(|&(path, bytes)| Input::File {
        path: path.into(),
        bytes,
        whole_archive: false,
        as_needed: false,
        searched_name: None,
    });
    let request = Request {
        host: &host,
        threads: 1,
        target: &embcc_targets::arm::V7,
        machine: &Relocator,
        options: &Options { scripts: vec!["program.ld".into()], collect_garbage: true, ..options },
        inputs: inputs.collect(),
        library: None,
        recompiler: None,
    };
    let mut context = Context::default();
    embcc_link::link(request, &mut context).map_err(|_| context.diagnostics.all()[0].message.clone())
}

#[test]
fn programs_run() {
    for (name, machine, options) in [
        ("v6", "microbit", "-mcpu=cortex-m0"),
        ("v7", "mps2-an385", "-mcpu=cortex-m3 -mslow-flash-data -DNO_TLS -g"),
        ("hard", "mps2-an386", HARD),
    ] {
        let options = format!("{options} -ffunction-sections -funwind-tables");
        let object = compile(name, PROGRAM, &options);
        let libgcc =
            String::from_utf8(gcc(&options).arg("-print-libgcc-file-name").output().unwrap().stdout).unwrap();
        let libgcc = fs::read(libgcc.trim()).unwrap();
        let image = link(&[("program.o", &object), ("libgcc.a", &libgcc)], Options::default()).unwrap().image;
        assert_eq!(image[36..40], (if name == "hard" { 0x0500_0400u32 } else { 0x0500_0200 }).to_le_bytes());
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("arm-{name}.elf"));
        fs::write(&path, image).unwrap();
        let mut qemu = Command::new("timeout");
        qemu.args(["60", "qemu-system-arm", "-M", machine, "-display", "none", "-semihosting", "-kernel"]);
        assert_eq!(qemu.arg(path).status().unwrap().code(), Some(42), "{name}");
    }
}

#[test]
fn objects_that_cannot_go_together_are_named() {
    let source = "__attribute__((weak)) void _start(void) {}";
    let [soft, hard, application] = [("soft", "-mcpu=cortex-m4"), ("vfp", HARD), ("a9", "-mcpu=cortex-a9")]
        .map(|(name, options)| compile(name, source, options));
    assert_eq!(
        link(&[("a.o", &soft), ("b.o", &hard)], Options::default()).unwrap_err(),
        "a.o passes floating-point values in general registers (-mfloat-abi=soft or softfp), \
         but b.o passes floating-point values in floating-point registers (-mfloat-abi=hard)"
    );
    assert_eq!(
        link(&[("a.o", &application)], Options::default()).unwrap_err(),
        "a.o is not for an M-profile processor"
    );
    // Damage anywhere is an error or harmless, never a panic.
    let program = compile("damaged", PROGRAM, HARD);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let mut damaged = program.clone();
        damaged[random.usize(..program.len())] = random.u8(..);
        let definitions =
            ["__aeabi_uldivmod", "__aeabi_dmul", "__aeabi_dcmpeq"].map(|name| format!("{name}=1"));
        drop(link(&[("a.o", &damaged)], Options { definitions: definitions.into(), ..Options::default() }));
    }
}

#[test]
fn secure_entries_get_gateways() {
    let source = "__attribute__((cmse_nonsecure_entry)) int enter(int x) { return x; } void _start(void) {}";
    let object = compile("secure", source, "-mcpu=cortex-m33 -mcmse -ffunction-sections");
    let linked =
        link(&[("a.o", &object)], Options { make_import_library: true, ..Options::default() }).unwrap();
    let library = embcc_obj::elf::read_object(&linked.import_library).unwrap();
    let [entry] = library.symbols.values().as_slice() else { panic!("{library:?}") };
    assert_eq!((&*entry.name, entry.place, entry.value % 32), (&b"enter"[..], Place::Absolute, 1));
    // `enter` is the first code, at address 0.
    let gateway = linked.image.windows(4).position(|bytes| bytes == [0x7f, 0xe9, 0x7f, 0xe9]).unwrap();
    let (branch, _) = embcc_arm::isa::disassemble(&linked.image[gateway + 4..]).unwrap();
    assert_eq!(branch, format!("b.w\t.-{}", entry.value - 1 + 4));
}
