//! The chips that `-mmcu` may name: those of the megaAVR family whose cores can multiply.

use alloc::string::String;

use super::{DATA_ORIGIN, EEPROM_ORIGIN};
use crate::{Chip, Memory};

/// Chips that differ only in their devices.
pub(super) struct Series {
    /// The number that GNU's tools give to the core.
    pub architecture: u32,
    flash_kib: u32,
    ram_origin: u32,
    ram: u32,
    eeprom: u32,
    /// The board whose chip has the same registers, which are those that the built-in library knows.
    board: Option<&'static str>,
    /// Each chip's macro.
    macros: &'static [&'static str],
}

const UNO: Option<&str> = Some("uno");
const MEGA: Option<&str> = Some("mega2560");

macro_rules! series {
    ($($architecture:literal, $flash:literal, $origin:literal, $ram:literal, $eeprom:literal, $board:ident: $($name:ident)+;)+) => {
        &[$(Series {
            architecture: $architecture,
            flash_kib: $flash,
            ram_origin: $origin,
            ram: $ram,
            eeprom: $eeprom,
            board: $board,
            macros: &[$(concat!("__AVR_", stringify!($name), "__")),+],
        }),+]
    };
}

// The core, KiB of flash, where RAM starts, bytes of RAM and of EEPROM, and the board.
static SERIES: &[Series] = series! {
    4, 4, 0x100, 512, 256, UNO: ATmega48 ATmega48A ATmega48P ATmega48PA;
    4, 4, 0x100, 512, 256, None: ATmega48PB;
    4, 8, 0x60, 512, 512, None: ATmega8515 ATmega8535;
    4, 8, 0x60, 1024, 512, None: ATmega8 ATmega8A;
    4, 8, 0x100, 1024, 512, UNO: ATmega88 ATmega88A ATmega88P ATmega88PA;
    4, 8, 0x100, 1024, 512, None: ATmega88PB;
    5, 16, 0x60, 1024, 512, None: ATmega16 ATmega16A;
    5, 16, 0x100, 1024, 512, None: ATmega162 ATmega164A ATmega164P ATmega164PA ATmega165 ATmega165A ATmega165P
        ATmega165PA ATmega168PB ATmega169 ATmega169A ATmega169P ATmega169PA ATmega16M1;
    5, 16, 0x100, 1024, 512, UNO: ATmega168 ATmega168A ATmega168P ATmega168PA;
    5, 16, 0x100, 1280, 512, None: ATmega16U4;
    5, 32, 0x60, 2048, 1024, None: ATmega32 ATmega32A;
    5, 32, 0x100, 2048, 1024, None: AT90CAN32 ATmega324A ATmega324P ATmega324PA ATmega325 ATmega3250 ATmega3250A
        ATmega3250P ATmega3250PA ATmega325A ATmega325P ATmega325PA ATmega328PB ATmega329 ATmega3290 ATmega3290A
        ATmega3290P ATmega3290PA ATmega329A ATmega329P ATmega329PA ATmega32C1 ATmega32M1;
    5, 32, 0x100, 2048, 1024, UNO: ATmega328 ATmega328P;
    5, 32, 0x100, 2560, 1024, None: ATmega32U4;
    5, 64, 0x100, 4096, 2048, None: AT90CAN64 AT90USB646 AT90USB647 ATmega64 ATmega644 ATmega644A ATmega644P
        ATmega644PA ATmega645 ATmega6450 ATmega6450A ATmega6450P ATmega645A ATmega645P ATmega649 ATmega6490
        ATmega6490A ATmega6490P ATmega649A ATmega649P ATmega64A ATmega64C1 ATmega64M1;
    5, 64, 0x200, 8192, 2048, None: ATmega644RFR2 ATmega64RFR2;
    5, 64, 0x200, 8192, 4096, MEGA: ATmega640;
    51, 128, 0x100, 4096, 4096, None: AT90CAN128 ATmega128 ATmega128A;
    51, 128, 0x100, 8192, 4096, None: AT90USB1286 AT90USB1287;
    51, 128, 0x200, 8192, 4096, MEGA: ATmega1280;
    51, 128, 0x200, 8192, 4096, None: ATmega1281;
    51, 128, 0x100, 16384, 4096, None: ATmega1284 ATmega1284P;
    51, 128, 0x200, 16384, 4096, None: ATmega1284RFR2 ATmega128RFA1 ATmega128RFR2;
    6, 256, 0x200, 8192, 4096, MEGA: ATmega2560;
    6, 256, 0x200, 8192, 4096, None: ATmega2561;
    6, 256, 0x200, 32768, 8192, None: ATmega2564RFR2 ATmega256RFR2;
};

fn name_in(chip_macro: &str) -> &str {
    &chip_macro["__AVR_".len()..chip_macro.len() - "__".len()]
}

fn all() -> impl Iterator<Item = (&'static Series, &'static str)> {
    SERIES.iter().flat_map(|series| series.macros.iter().map(move |chip_macro| (series, *chip_macro)))
}

/// All that `-mmcu` takes.
pub fn chip_names() -> impl Iterator<Item = String> {
    all().map(|(_, chip_macro)| name_in(chip_macro).to_ascii_lowercase())
}

/// A chip whose code can join that of any other with this core.
pub fn chip_with_core(architecture: u32) -> Option<String> {
    let (_, chip_macro) =
        all().find(|(series, _)| series.architecture == architecture && series.board.is_some())?;
    Some(name_in(chip_macro).to_ascii_lowercase())
}

/// The chip of this name, with its series and its macro.
pub(super) fn named(name: &str) -> Option<(Chip, &'static Series, &'static str)> {
    let (series, chip_macro) =
        all().find(|(_, chip_macro)| name_in(chip_macro).eq_ignore_ascii_case(name))?;
    let chip = Chip {
        name: name.to_ascii_lowercase(),
        code: Memory { name: "FLASH", origin: 0, length: series.flash_kib << 10 },
        data: Memory { name: "RAM", origin: DATA_ORIGIN + series.ram_origin, length: series.ram },
        eeprom: Memory { name: "EEPROM", origin: EEPROM_ORIGIN, length: series.eeprom },
        board: series.board.and_then(crate::Board::named),
    };
    Some((chip, series, chip_macro))
}
