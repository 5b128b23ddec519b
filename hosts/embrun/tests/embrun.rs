//! Runs small C programs under `embrun`. Those in `guests/` check the kernel's answers for themselves; the rest
//! show what only `embrun` does.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use embcc_driver::{Input, LinkOptions, MemoryHost, Options, Source, Target, build};
use embcc_obj::embx::{self, Header, SegmentEntry};

/// A folder that holds `root`, which is laid out as a device's disk and has the program in `/data`.
struct Desk(PathBuf);

const PROGRAM: &str = "root/data/program.embx";

impl Desk {
    fn new(name: &str, source: &str) -> Self {
        let desk = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("embrun").join(name));
        if desk.0.exists() {
            fs::remove_dir_all(&desk.0).unwrap();
        }
        for folder in ["root/data/tmp", "root/system"] {
            fs::create_dir_all(desk.0.join(folder)).unwrap();
        }
        desk.write("root/system/version", "not a program");
        let host = MemoryHost::new().with_file("kernel.h", include_str!("guests/kernel.h"));
        let options = Options::new(Target::named("x86_64-emblink").unwrap());
        let inputs = [Input::Source(Source::text("guest.c", source))];
        let outcome = build(&host, &options, &LinkOptions::default(), &inputs);
        let messages: Vec<_> = outcome.messages.iter().map(ToString::to_string).collect();
        desk.write(PROGRAM, outcome.output.unwrap_or_else(|| panic!("{messages:#?}")).image);
        desk
    }

    fn with_main(name: &str, body: &str) -> Self {
        Self::new(
            name,
            &format!("#include \"kernel.h\"\nint main(int argc, char **argv, char **envp) {{ {body} }}"),
        )
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.join(path), bytes).unwrap();
    }

    /// Gives the status, the output and the diagnostics.
    fn run(&self, words: &[&str]) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_embrun"));
        command.args(words).current_dir(&self.0).env_clear().envs([("TZ", "UTC0"), ("PRIVATE", "yes")]);
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().expect("embrun was killed"), text(output.stdout), text(output.stderr))
    }

    #[track_caller]
    fn output(&self, words: &[&str]) -> String {
        let (status, output, errors) = self.run(words);
        assert_eq!((status, errors.as_str()), (0, ""), "{output}");
        output
    }

    #[track_caller]
    fn fails(&self, words: &[&str], expected_status: i32, message: &str) {
        let (status, _, errors) = self.run(words);
        assert!(status == expected_status && errors.contains(message), "status {status}: {errors}");
        assert_eq!(errors.lines().count(), 1, "{errors}");
    }
}

macro_rules! guests {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            let desk = Desk::new(stringify!($name), include_str!(concat!("guests/", stringify!($name), ".c")));
            let (status, output, errors) = desk.run(&["--root", "root", PROGRAM]);
            assert_eq!((status, output.as_str()), (0, ""), "{errors}");
        }
    )*};
}

guests!(files library machine processes threads);

#[test]
fn passes_arguments_and_a_small_environment() {
    let desk = Desk::with_main("arguments", "while (*argv) puts(*argv++); while (*envp) puts(*envp++);");
    let words =
        ["--root", "root", "--env", "A=b=c", "--env=PRIVATE", "--env=UNSET", PROGRAM, "--root", "x y", ""];
    assert_eq!(
        desk.output(&words),
        "/data/program.embx\n--root\nx y\n\nA=b=c\nPRIVATE=yes\nPWD=/\nTZ=UTC0\n"
    );
    let here = desk.0.canonicalize().unwrap().display().to_string();
    assert_eq!(desk.output(&[PROGRAM]), format!("{here}/{PROGRAM}\nPWD={here}\nTZ=UTC0\n"));

    desk.fails(&[PROGRAM; 128], 126, "at most 127 arguments");
    desk.fails(&[PROGRAM, &"x".repeat(4096)], 126, "at most 4096 bytes");
    desk.fails(&[&format!("--env=A={}", "x".repeat(1024)), PROGRAM], 126, "at most 1024 bytes");
    desk.fails(&[], 125, "no program");
    desk.fails(&["--heap-limit=2G", PROGRAM], 125, "at most 1G");
    desk.fails(&["--root=missing", PROGRAM], 125, "missing: No such file");
}

#[test]
fn no_failure_becomes_a_success() {
    let desk = Desk::with_main("statuses", "return argv[1] ? atoi(argv[1]) : *(volatile int *)8;");
    assert_eq!(desk.run(&[PROGRAM, "42"]), (42, String::new(), String::new()));
    desk.fails(&[PROGRAM, "300"], 44, "exit status 300");
    desk.fails(&[PROGRAM, "256"], 255, "exit status 256");
    desk.fails(&[PROGRAM], 242, "page fault on address 0x8");
}

#[test]
fn no_call_reaches_linux() {
    // 39 is mkdir in Linux's 32-bit table, and 83 in its 64-bit one.
    let desk = Desk::with_main(
        "linux",
        r#"long result = argv[1] ? 83 : 39;
        if (argv[1]) __asm__ volatile("syscall" : "+a"(result) : "D"("made"), "S"(0777) : "rcx", "r11");
        else __asm__ volatile("int $0x80" : "+a"(result) : "b"("made"), "c"(0777));
        return result == -EINVAL && CALL(39) == -EINVAL ? 3 : 0;"#,
    );
    desk.fails(&[PROGRAM], 3, "system call 39 is not served");
    desk.fails(&[PROGRAM, "syscall"], 250, "invalid instruction");
    assert!(!desk.0.join("made").exists());
}

#[test]
fn the_heap_is_dirty_and_limited() {
    let body = r#"long *heap = (long *)CALL(SBRK, 1 << 20); printf("%d %ld", heap[0] && heap[131071], CALL(SBRK, 1));"#;
    assert_eq!(Desk::with_main("heap", body).output(&["--heap-limit", "1M", PROGRAM]), "1 -12");
}

#[test]
fn the_root_confines() {
    let desk = Desk::with_main(
        "root",
        r#"EMBLINK_NEEDS(filesystem);
        char text[16] = "", *path = argv[1];
        struct status status;
        CALL(READ, CALL(OPEN, path, O_RDONLY), text, 15);
        printf("%s %ld", text, CALL(STAT, path, &status));
        CALL(CHMOD, path, 0777), CALL(WRITE, CALL(OPEN, path, O_WRONLY | O_CREAT), "changed", 7);
        CALL(RENAME, path, "/moved"), CALL(UNLINK, path), CALL(MKDIR, path);"#,
    );
    desk.write("beside", "outside");
    let beside = desk.0.join("beside");
    let before = fs::metadata(&beside).unwrap().permissions();
    symlink(&beside, desk.0.join("root/absolute")).unwrap();
    symlink("../beside", desk.0.join("root/relative")).unwrap();
    symlink(&desk.0, desk.0.join("root/folder")).unwrap();
    symlink("/system/version", desk.0.join("root/inside")).unwrap();
    let visit = |path| {
        let output = desk.output(&["--root=root", PROGRAM, path]);
        let _ = fs::remove_dir(desk.0.join("root/beside"))
            .or_else(|_| fs::remove_file(desk.0.join("root/beside")));
        output
    };
    for path in ["/../beside", "/data/../../beside", "/absolute", "/relative", "/folder/beside"] {
        assert_eq!(visit(path), " -2", "{path}");
    }
    assert_eq!(visit(beside.to_str().unwrap()), " -2");
    assert_eq!(visit("/inside"), "not a program 0");
    assert_eq!(fs::read_to_string(&beside).unwrap(), "outside");
    assert_eq!(fs::metadata(&beside).unwrap().permissions(), before);
    assert_eq!(fs::read_dir(&desk.0).unwrap().count(), 2);
}

#[test]
fn without_a_root_paths_are_the_desktops() {
    let body = r#"return !tmpfile() || fputs("text", fopen("written", "w")) < 0;"#;
    let desk = Desk::with_main("desktop", body);
    let (status, _, trace) = desk.run(&["--trace", PROGRAM]);
    assert!(status == 0 && trace.contains("/written\", 0x241, 0o666) = 4\n"), "{trace}");
    assert_eq!(fs::read_to_string(desk.0.join("written")).unwrap(), "text");
}

#[test]
fn a_child_cannot_have_a_capability_that_its_parent_lacks() {
    let desk = Desk::with_main("capabilities", "return -CALL(SPAWN, argv[1], argv, 1);");
    let child = Desk::with_main("capabilities_child", "EMBLINK_NEEDS(network);");
    fs::copy(child.0.join(PROGRAM), desk.0.join("root/child")).unwrap();
    desk.fails(&["--root=root", PROGRAM, "/child"], 1, "EMBX_ECAPS: the parent lacks network");
}

#[test]
fn loads_what_the_kernel_loads() {
    let desk = Desk::with_main("images", "");
    let image = fs::read(desk.0.join(PROGRAM)).unwrap();
    let damaged = |change: &dyn Fn(&mut Vec<u8>)| {
        let mut copy = image.clone();
        change(&mut copy);
        desk.write("damaged", copy);
        ["damaged"]
    };
    desk.fails(&["missing"], 127, "missing: No such file or directory");
    desk.fails(&["root"], 126, "root: Is a directory");
    desk.fails(&["/dev/zero"], 126, "EMBX_ETRUNC");
    desk.fails(&[env!("CARGO_BIN_EXE_embrun")], 126, "ELF: it is not an x86-64 program for a fixed address");
    desk.fails(&damaged(&|image| image.push(0)), 126, "EMBX_ETRUNC");
    desk.fails(&damaged(&|image| image[0x30] ^= 1), 126, "EMBX_ECHECKSUM: the header");
    let code = SegmentEntry::read(&image[Header::SIZE..]).unwrap();
    desk.fails(&damaged(&|image| image[code.file_offset as usize] ^= 1), 126, "EMBX_ECHECKSUM: segment 0");

    // Only the specification objects to a reserved word, and to the build id that is now wrong.
    let words = damaged(&|image| SegmentEntry { reserved: 1, ..code }.write(&mut image[Header::SIZE..]));
    assert!(embx::check(&fs::read(desk.0.join("damaged")).unwrap(), embx::Capabilities::ALL).is_err());
    desk.output(&words);
}
