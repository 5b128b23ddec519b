//! Fits the library's members to one program, so that it pays only for what it uses.
//!
//! Some members have optional features. One that nothing in the link can reach is left out, by defining
//! `WITHOUT_FEATURE` for the members that ask. A later object may reach it after all, and those members are then
//! compiled again. Features are only ever gained, so this ends.

mod formats;
mod survey;

use alloc::format;
use alloc::string::String;

use embcc_link::Progress;
use embcc_obj::Object;
use embcc_targets::Target;

use self::formats::Parts;
use self::survey::Interpreter;
pub(crate) use self::survey::Survey;
use crate::LinkOptions;

/// A feature that certain symbols bring in.
struct Feature {
    name: &'static str,
    /// What the paths of the members that ask for it start with.
    members: &'static [&'static str],
    /// Whether only a bare machine goes without it. Elsewhere, compiling twice would cost more than it saves.
    is_for_firmware: bool,
    /// It is used if anything refers to one of these, or if the program supplies one of either list.
    referred_to: &'static [&'static str],
    supplied: &'static [&'static str],
}

const fn firmware_feature(
    name: &'static str,
    members: &'static [&'static str],
    referred_to: &'static [&'static str],
    supplied: &'static [&'static str],
) -> Feature {
    Feature { name, members, is_for_firmware: true, referred_to, supplied }
}

const START: &[&str] = &["libc/start.c"];
const HOOK_CALLS: &[&str] = &["os/bare/hook_calls.c"];
/// The index in [`FEATURES`] of the one that sections bring in too.
const CONSTRUCTORS: usize = 0;
const CONSTRUCTOR_SECTIONS: [&str; 5] = [".preinit_array", ".init_array", ".fini_array", ".ctors", ".dtors"];

const FEATURES: [Feature; 21] = [
    firmware_feature("CONSTRUCTORS", START, &[], &[]),
    firmware_feature("EXIT_HANDLERS", START, &["__run_exit_handlers"], &[]),
    firmware_feature("ENVIRONMENT", START, &["environ", "__environ"], &[]),
    firmware_feature(
        "STREAMS",
        START,
        &["stdout", "stderr", "fopen", "fdopen", "freopen", "__stream_create"],
        &[],
    ),
    firmware_feature(
        "STANDARD_OUTPUT",
        &["libc/stdio/printf.c", "libc/stdio/put.c"],
        &["stdout"],
        &["write", "_write", "isatty", "_isatty", "__stdio_lock"],
    ),
    firmware_feature("STREAM_LOCK", &["libc/stdio/", "libc/wide/"], &[], &["__stdio_lock", "__stdio_unlock"]),
    firmware_feature("HEAP_LOCK", &["os/bare/malloc.c"], &[], &["__malloc_lock", "__malloc_unlock"]),
    firmware_feature("HEAP_REPORT", &["os/bare/malloc.c"], &["mallinfo"], &[]),
    firmware_feature("UNRELATED_WRITE", HOOK_CALLS, &[], &["__embcc_unrelated_write"]),
    firmware_feature("UNRELATED_READ", HOOK_CALLS, &[], &["__embcc_unrelated_read"]),
    firmware_feature("UNRELATED_OPEN", HOOK_CALLS, &[], &["__embcc_unrelated_open"]),
    firmware_feature("UNRELATED_CLOSE", HOOK_CALLS, &[], &["__embcc_unrelated_close"]),
    firmware_feature("UNRELATED_LSEEK", HOOK_CALLS, &[], &["__embcc_unrelated_lseek"]),
    firmware_feature("UNRELATED_ISATTY", HOOK_CALLS, &[], &["__embcc_unrelated_isatty"]),
    firmware_feature("UNRELATED_UNLINK", HOOK_CALLS, &[], &["__embcc_unrelated_unlink"]),
    firmware_feature("UNRELATED_SBRK", HOOK_CALLS, &[], &["__embcc_unrelated_sbrk"]),
    firmware_feature(
        "SIGNALS",
        &["libc/stdlib/abort.c"],
        &["raise", "__embcc_sigaction", "__embcc_sigprocmask"],
        &[],
    ),
    firmware_feature("ERRNO", &["libc/errno.c"], &["__errno_location"], &[]),
    Feature {
        name: "THREADS",
        members: &[
            "libc/stdio/",
            "libc/wide/",
            "libc/stdlib/malloc.c",
            "libc/errno.c",
            "os/linux/process.c",
            "os/linux/zone_file.c",
        ],
        is_for_firmware: false,
        referred_to: &["thrd_create", "pthread_create", "emblink_thread_create"],
        supplied: &[],
    },
    Feature {
        name: "WIDE_PRINTING",
        members: &["libc/stdio/format.c"],
        is_for_firmware: false,
        referred_to: &["wprintf", "fwprintf", "swprintf", "vwprintf", "vfwprintf", "vswprintf"],
        supplied: &[],
    },
    Feature {
        name: "WIDE_SCANNING",
        members: &["libc/stdio/scan.c"],
        is_for_firmware: false,
        referred_to: &["wscanf", "fwscanf", "swscanf", "vwscanf", "vfwscanf", "vswscanf"],
        supplied: &[],
    },
];

/// What a program has been seen to use.
#[derive(Clone, Copy)]
pub(crate) struct Tailor {
    parts: [Parts; 2],
    features: [bool; FEATURES.len()],
    objects_seen: usize,
}

impl Tailor {
    pub(crate) fn new(target: &Target, link: &LinkOptions) -> Self {
        let mut features = FEATURES.map(|feature| feature.is_for_firmware && !target.system.is_bare);
        // A script may gather constructors from any section.
        features[CONSTRUCTORS] |= !link.linker.scripts.is_empty();
        Self { parts: [Parts::empty(); 2], features, objects_seen: 0 }
    }

    /// Catches up with the link. The result tells, by path, whether a member's definitions have changed.
    pub(crate) fn observe(&mut self, progress: &Progress<'_>) -> impl Fn(&str) -> bool + use<> {
        let before = *self;
        for (object, is_library_member) in progress.objects().skip(self.objects_seen) {
            self.objects_seen += 1;
            self.features[CONSTRUCTORS] = self.features[CONSTRUCTORS] || has_constructors(object);
            for (interpreter, parts) in Interpreter::ALL.into_iter().zip(&mut self.parts) {
                if *parts != Parts::EVERYTHING {
                    *parts |= interpreter.parts_used_by(object, is_library_member);
                }
            }
        }
        for (interpreter, parts) in Interpreter::ALL.into_iter().zip(&mut self.parts) {
            if progress.roots().any(|name| interpreter.has(name)) {
                *parts = Parts::EVERYTHING;
            }
        }
        for (feature, is_used) in FEATURES.iter().zip(&mut self.features) {
            *is_used |= feature.referred_to.iter().any(|symbol| progress.refers_to(symbol))
                || feature.referred_to.iter().chain(feature.supplied).any(|symbol| progress.supplies(symbol));
        }
        let after = *self;
        let is_same = (before.parts, before.features) == (after.parts, after.features);
        move |path| !is_same && before.definitions_for(path) != after.definitions_for(path)
    }

    /// The lines that go before a member's own.
    pub(crate) fn definitions_for(&self, path: &str) -> String {
        let mut lines = String::new();
        for (Interpreter { features, members, .. }, parts) in Interpreter::ALL.into_iter().zip(self.parts) {
            for (name, _) in parts.complement().iter_names().filter(|_| path.starts_with(members)) {
                lines += &format!("#define WITHOUT_{features}_{name} 1\n");
            }
        }
        for (feature, is_used) in FEATURES.iter().zip(self.features) {
            if !is_used && feature.members.iter().any(|members| path.starts_with(members)) {
                lines += &format!("#define WITHOUT_{} 1\n", feature.name);
            }
        }
        lines
    }
}

fn has_constructors(object: &Object) -> bool {
    let is_list = |name: &[u8]| CONSTRUCTOR_SECTIONS.iter().any(|list| name.starts_with(list.as_bytes()));
    object.sections.values().any(|section| is_list(&section.name))
}
