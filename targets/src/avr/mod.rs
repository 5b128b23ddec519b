//! AVR: the megaAVR family, with the data model of avr-gcc.

mod chips;

use alloc::format;
use alloc::string::String;

use embcc_base::{ByteOrder, FloatFormat};

pub use self::chips::{chip_names, chip_with_core};
use crate::{
    Architecture, Choices, DataModel, FloatRank, IntegerRank, Processor, ScalarLayout, Target, VaList,
};

/// Where ELF files put the data address space.
pub const DATA_ORIGIN: u32 = 0x80_0000;
/// Where they put the EEPROM.
pub const EEPROM_ORIGIN: u32 = 0x81_0000;
/// What ELF's flags say of a chip that is [`Features::LARGE`].
pub const LARGE_ARCHITECTURE: u32 = 6;
/// What they say of one that is [`Features::SMALL`].
pub const SMALL_ARCHITECTURE: u32 = 4;
/// The stage of start-up that gives variables their first values.
pub const COPY_DATA: &str = "__do_copy_data";
/// The stage that clears the other variables.
pub const CLEAR_ZEROS: &str = "__do_clear_bss";

bitflags::bitflags! {
    /// The bits of [`Processor::features`].
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Features: u64 {
        /// More than 128 KiB of flash: return addresses have three bytes, and there is `eicall`.
        const LARGE = 1;
        /// The linker may shorten calls.
        const RELAX = 1 << 1;
        /// Shared routines save and restore registers.
        const CALL_PROLOGUES = 1 << 2;
        /// They do not, even at `-Oz`.
        const NO_CALL_PROLOGUES = 1 << 3;
        /// More than 64 KiB of flash: there are `elpm` and `RAMPZ`.
        const FAR_CONSTANTS = 1 << 4;
        /// At most 8 KiB of flash: there is no `jmp` or `call`, and a relative jump may go round the end.
        const SMALL = 1 << 5;
    }
}

const DEFAULT_CHIP: &str = "atmega328p";

/// Features, whether a chip has them, and the macros that say so.
const MACROS: [(Features, bool, &[&str]); 4] = [
    (Features::SMALL, false, &["__AVR_MEGA__", "__AVR_HAVE_JMP_CALL__"]),
    (Features::FAR_CONSTANTS, true, &["__AVR_HAVE_ELPM__", "__AVR_HAVE_ELPMX__", "__AVR_HAVE_RAMPZ__"]),
    (Features::LARGE, false, &["__AVR_2_BYTE_PC__"]),
    (Features::LARGE, true, &["__AVR_3_BYTE_PC__", "__AVR_HAVE_EIJMP_EICALL__"]),
];

fn resolve(target: &'static Target, choices: &Choices) -> Result<Processor, String> {
    let name = choices.mcu.as_deref().unwrap_or(DEFAULT_CHIP);
    let (chip, &chips::Series { architecture, .. }, chip_macro) = chips::named(name).ok_or_else(|| {
        let near = embcc_base::nearest(name.as_bytes(), chip_names());
        let near = near.map_or(String::new(), |near| format!(", of which the nearest is '{near}'"));
        format!("'-mmcu={name}' is not supported; most ATmega, AT90CAN and AT90USB chips are{near}")
    })?;
    let mut features = Features::empty();
    features.set(Features::SMALL, architecture == SMALL_ARCHITECTURE);
    features.set(Features::FAR_CONSTANTS, chip.code.length > 1 << 16);
    features.set(Features::LARGE, architecture == LARGE_ARCHITECTURE);
    features.set(Features::RELAX, choices.relax != Some(false));
    features.set(Features::CALL_PROLOGUES, choices.save_restore == Some(true));
    features.set(Features::NO_CALL_PROLOGUES, choices.save_restore == Some(false));
    let sized = MACROS.iter().filter(|(feature, has_it, _)| features.contains(*feature) == *has_it);
    let flags = sized.flat_map(|it| it.2).chain([&chip_macro]).map(|name| (*name, "1".into()));
    let named = [("__AVR_ARCH__", format!("{architecture}")), ("__AVR_DEVICE_NAME__", chip.name.clone())];
    Ok(Processor {
        features: features.bits(),
        elf_flags: architecture,
        macros: flags.chain(named).collect(),
        chip: Some(chip),
        ..Processor::plain(target)
    })
}

/// What `avr-size -C` prints.
fn memory_usage(chip: Option<&str>, size_of: &dyn Fn(&str) -> u64) -> String {
    const MEMORIES: [(&str, &[&str]); 3] = [
        ("Program:", &[".text", ".data", ".bootloader"]),
        ("Data:", &[".data", ".bss", ".noinit"]),
        ("EEPROM:", &[".eeprom"]),
    ];
    let chip = chip.and_then(chips::named).map(|(chip, ..)| chip);
    let name = chip.as_ref().map_or("Unknown", |chip| &chip.name);
    let mut text = format!("AVR Memory Usage\n----------------\nDevice: {name}\n\n");
    let lengths = chip.map(|chip| [chip.code, chip.data, chip.eeprom].map(|it| u64::from(it.length)));
    for (index, (title, sections)) in MEMORIES.into_iter().enumerate() {
        let used = sections.iter().fold(0, |sum, name| size_of(name).saturating_add(sum));
        if used != 0 || sections.len() > 1 {
            let tenths = lengths
                .map(|all| used.saturating_mul(2000) / all[index])
                .map(|twentieths| twentieths.div_ceil(2));
            let share = tenths.map_or(String::new(), |it| format!(" ({}.{}% Full)", it / 10, it % 10));
            text += &format!("{title:8}{used:8} bytes{share}\n({})\n\n", sections.join(" + "));
        }
    }
    text + "\n"
}

static ARCHITECTURE: Architecture = Architecture {
    name: "avr",
    elf_machine: 83,
    embx_machine: None,
    files: crate::FileConventions {
        title: "AVR",
        format_names: &[("elf32-avr", false)],
        machine_names: &[(
            &["avr", "avr:4", "avr:5", "avr:51", "avr:6", "avr4", "avr5", "avr51", "avr6"],
            "elf32-avr",
        )],
        describe: |file| alloc::format!("avr:{}", file.flags & 0x7f),
        memory_usage: Some(memory_usage),
        unflashed_sections: &[b".eeprom", b".fuse", b".lock", b".signature"],
        ..crate::FileConventions::PLAIN
    },
    stack: &crate::stack::avr::RULES,
    page_size: 0x1000,
    optional_extensions: &[],
    image_base: 0,
    macros: &[
        ("__AVR", "1"),
        ("__AVR__", "1"),
        ("__AVR_ENHANCED__", "1"),
        ("__AVR_HAVE_16BIT_SP__", "1"),
        ("__AVR_HAVE_LPMX__", "1"),
        ("__AVR_HAVE_MOVW__", "1"),
        ("__AVR_HAVE_MUL__", "1"),
        ("__AVR_HAVE_SPH__", "1"),
        ("__AVR_SFR_OFFSET__", "0x20"),
        ("__FLASH", "1"),
        // Has avr-libc's delays use loops, and not a builtin that only GCC has.
        ("__HAS_DELAY_CYCLES", "0"),
    ],
    addends_in_place: false,
    script: crate::ScriptParts {
        settings: &[
            (".fuse 0x820000", "KEEP(*(.fuse)) KEEP(*(.lfuse)) KEEP(*(.hfuse)) KEEP(*(.efuse))"),
            (".lock 0x830000", "KEEP(*(.lock*))"),
            (".signature 0x840000", "KEEP(*(.signature*))"),
        ],
        ..crate::ScriptParts::NONE
    },
    options: &["-mmcu", "-mrelax", "-msave-restore"],
    resolve,
};

const fn unaligned(size: u8) -> ScalarLayout {
    ScalarLayout { size, align: 1 }
}

const MODEL: DataModel = DataModel {
    byte_order: ByteOrder::Little,
    char_is_signed: true,
    short: unaligned(2),
    int: unaligned(2),
    long: unaligned(4),
    long_long: unaligned(8),
    int128: None,
    bit_ints_use_int128: false,
    pointer: unaligned(2),
    float: (unaligned(4), FloatFormat::Binary32),
    double: (unaligned(4), FloatFormat::Binary32),
    long_double: (unaligned(4), FloatFormat::Binary32),
    unsuffixed_float: FloatRank::Double,
    size_rank: IntegerRank::Int,
    int32_rank: IntegerRank::Long,
    int64_rank: IntegerRank::LongLong,
    fast_ranks: [IntegerRank::Char, IntegerRank::Int, IntegerRank::Long],
    wchar_rank: IntegerRank::Int,
    wchar_is_signed: true,
    short_enums: false,
    unnamed_bit_fields_align: false,
    biggest_alignment: 1,
    largest_vector_alignment: 1,
    large_array_alignment: 1,
    widest_atomic: 1,
    va_list: VaList::Pointer,
    has_program_space: true,
    has_thread_storage: false,
};

pub(crate) static BARE: Target = Target {
    triple: "avr",
    aliases: &["avr-none", "avr-elf", "avr-none-elf", "avr-unknown-elf"],
    architecture: &ARCHITECTURE,
    system: &crate::BARE,
    data_model: &MODEL,
};
