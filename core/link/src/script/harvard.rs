//! The layout for a machine whose code and data have separate address spaces, with the sections and symbols of
//! avr-libc's scripts.
//!
//! Makefiles copy just `.text` and `.data` to the chip, so those two hold all of the flash. What 16 bits must reach
//! comes first: the constants that stay there, and the jumps to far functions. Start-up code runs through `.init0`
//! to `.init9`. Ordinary pointers lead to RAM, so other constants and the lists of constructors are copied there.

use alloc::format;
use alloc::string::String;

use embcc_targets::{BOARDS, Board, Target};

use super::board::{regions, regions_of};
use super::default::own_sections;
use crate::Options;

/// The link fails unless the data leaves this much for the stack, or what `--defsym=__stack_size=N` asks.
const LEAST_STACK: u32 = 64;

/// Without a board or a chip, it is that of the largest that the target has.
pub fn layout(target: &Target, board: Option<&'static Board>, options: &Options) -> Result<String, String> {
    let largest = BOARDS
        .iter()
        .filter(|board| board.core.family.triple == target.triple)
        .max_by_key(|board| board.code.length);
    let memories = match &options.chip {
        Some(chip) => regions_of(&chip.code, Some(&chip.data), &[chip.eeprom], options)?,
        None => board.or(largest).map_or(Ok(String::new()), |board| regions(board, options))?,
    };
    let ram = options.chip.as_ref().map(|chip| chip.data).or(board.or(largest).and_then(|board| board.data));
    let lowest = ram.map_or(0, |ram| ram.origin);
    let settings = own_sections(target.architecture.script.settings, "");
    let start_up: String = (0..10).map(|stage| format!("KEEP(*(.init{stage})) ")).collect();
    let shut_down: String = (0..10).rev().map(|stage| format!("KEEP(*(.fini{stage})) ")).collect();
    let bounded = |name: &str, inputs: &str| {
        // An entry is aligned to its size, so padding must not come after the start.
        format!(". = ALIGN(2); PROVIDE(__{name}_start = .); KEEP(*({inputs})) PROVIDE(__{name}_end = .);\n")
    };
    let lists = [
        bounded("preinit_array", ".preinit_array"),
        bounded("init_array", "SORT_BY_INIT_PRIORITY(.init_array.*) .init_array"),
        bounded("fini_array", "SORT_BY_INIT_PRIORITY(.fini_array.*) .fini_array"),
        bounded("ctors", ".ctors SORT(.ctors.*)"),
        bounded("dtors", ".dtors SORT(.dtors.*)"),
    ]
    .concat();
    let near = "KEEP(*(.vectors)) __progmem_start = ABSOLUTE(.); *(.progmem.gcc*) *(.progmem .progmem.* .progmem[1-5]*)
    __progmem_end = ABSOLUTE(.); . = ALIGN(2); *(.got)";
    let code = format!(
        "*(.jumptables*) *(.lowtext*) {start_up} *(.text .text.*) {shut_down} *(.progmemx*) . = ALIGN(2);
    PROVIDE(_etext = .);"
    );
    let data = format!(
        ".data : {{
    *(.data .data.* .rodata .rodata.*)
    . = ALIGN(2);
    {lists}
  }} > RAM AT> FLASH
  PROVIDE(__data_start = ADDR(.data));
  PROVIDE(__data_end = ADDR(.data) + SIZEOF(.data));"
    );
    // QEMU 7 cannot read the image of the data from beyond 64 KiB.
    let flash =
        if options.is_emulated && options.serving_board().is_some_and(|board| board.code.length > 1 << 16) {
            format!(".vectors (READONLY) : {{ {near} }} > FLASH\n  {data}\n  .text : {{ {code} }} > FLASH")
        } else {
            format!(".text (READONLY) : {{ {near}\n    {code} }} > FLASH\n  {data}")
        };
    Ok(format!(
        "MEMORY {{
{memories}}}
SECTIONS {{
  {flash}
  .bss : {{ *(.bss .bss.*) *(COMMON) }} > RAM
  PROVIDE(__bss_start = ADDR(.bss));
  PROVIDE(__bss_end = ADDR(.bss) + SIZEOF(.bss));
  .noinit (NOLOAD) : {{ *(.noinit .noinit.*) }} > RAM
  . = .;
  PROVIDE(_end = .);
  .eeprom : {{ KEEP(*(.eeprom*)) }} > EEPROM
  {settings}
  /DISCARD/ : {{ *(.eh_frame .gnu.warning .gnu.warning.*) }}

  PROVIDE(end = _end); PROVIDE(__heap_start = _end); PROVIDE(_edata = __data_end);
  PROVIDE(__noinit_start = __bss_end); PROVIDE(__noinit_end = _end);
  PROVIDE(__data_load = LOADADDR(.data)); PROVIDE(__data_load_start = LOADADDR(.data));
  PROVIDE(__data_load_end = LOADADDR(.data) + SIZEOF(.data));
  PROVIDE(__stack_top = DEFINED(__stack) ? (ORIGIN(RAM) & ~0xffff | __stack) + 1 : ORIGIN(RAM) + LENGTH(RAM));
  PROVIDE(__stack_size = {LEAST_STACK});
  PROVIDE(__stack_room = __stack_top - (__stack_top <= ORIGIN(RAM) ? {lowest:#x} : MIN(ABSOLUTE(_end), __stack_top)));
  /* Where memory overflows, that message says more. */
  ASSERT(_end > ORIGIN(RAM) + LENGTH(RAM) || __stack_room >= __stack_size,
    \"the data leaves only __stack_room bytes of RAM for a stack that needs __stack_size\")
  ASSERT(__progmem_end == __progmem_start || __progmem_end <= 64K,
    \"the constants in flash pass the 64 KiB that pointers reach; mark those that are read by far addresses PROGMEM_FAR\")
}}
"
    ))
}
