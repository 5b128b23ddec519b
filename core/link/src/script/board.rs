//! The layout of a program for a board: code and constants in one memory, data in another or after them.
//!
//! It defines the symbols of the default layout, and those that the start-up files of CMSIS and STM32Cube use.

use alloc::format;
use alloc::string::String;

use embcc_targets::{Board, Memory, ScriptParts};

use super::default::own_sections;
use crate::Options;

/// The link fails unless the data leaves this much for the stack, or what `--defsym=__stack_size=N` asks.
const LEAST_STACK: u32 = 1024;

pub fn layout(board: &Board, parts: &ScriptParts, options: &Options) -> Result<String, String> {
    let memories = regions(board, options)?;
    let others: String = (board.others.iter())
        .map(|Memory { name, .. }| {
            format!("  .{0} (NOLOAD) : {{ *(.{0} .{0}.*) }} > {name}\n", name.to_lowercase())
        })
        .collect();
    let (code, data) = (board.code.name, board.data.as_ref().unwrap_or(&board.code).name);
    let ScriptParts { gateway_symbols, small_constants, small_data, small_zeros, symbols, .. } = parts;
    let [gateways, tables] =
        [parts.gateways, parts.tables].map(|own| own_sections(own, &format!("> {code}")));
    let entry = board.core.family.entry;
    Ok(format!(
        "MEMORY {{
{memories}}}
ENTRY({entry})
SECTIONS {{
  .vectors : {{ KEEP(*(.vectors .isr_vector)) }} > {code}
  {gateways}
  .text : {{ KEEP(*(.text.init .init)) *(.text .text.*) KEEP(*(.fini)) }} > {code}
  .rodata : {{ *(.rodata .rodata.* {small_constants}) }} > {code}
  {tables}
  . = .;
  .preinit_array (READONLY) : {{ KEEP(*(.preinit_array)) }} > {code}
  .init_array (READONLY) : {{ KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array)) }} > {code}
  .fini_array (READONLY) : {{ KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) .fini_array)) }} > {code}
  .ctors (READONLY) : {{ KEEP(*(.ctors SORT(.ctors.*))) }} > {code}
  .dtors (READONLY) : {{ KEEP(*(.dtors SORT(.dtors.*))) }} > {code}
  .got (READONLY) : {{ *(.got) }} > {code}
  .tdata (READONLY) : {{ *(.tdata .tdata.*) }} > {code}
  .tbss (READONLY) : {{ *(.tbss .tbss.*) }} > {code}
{others}  .noinit (NOLOAD) : {{ *(.noinit .noinit.*) }} > {data}

  .data : ALIGN(4) {{
    *(.ramfunc .ramfunc.* .RamFunc .RamFunc.*)
    *(.data .data.*)
    {small_data}
    . = ALIGN(4);
  }} > {data} AT> {code}
  . = ALIGN(4);
  PROVIDE(__data_end = .);
  .bss : ALIGN(4) {{ {small_zeros} *(.bss .bss.*) *(COMMON) . = ALIGN(4); }} > {data}
  . = ALIGN(4);
  PROVIDE(__bss_end = .);
  PROVIDE(_end = ALIGN(16));
  /DISCARD/ : {{ *(.eh_frame .gnu.warning .gnu.warning.*) }}

  PROVIDE(__data_start = ADDR(.data));
  PROVIDE(__data_load = LOADADDR(.data));
  PROVIDE(__bss_start = ADDR(.bss));
  PROVIDE(__stack_top = ORIGIN({data}) + LENGTH({data}));
  PROVIDE(__stack_size = {LEAST_STACK});
  PROVIDE(end = _end);
  {gateway_symbols}
  PROVIDE(_sdata = __data_start); PROVIDE(__data_start__ = __data_start);
  PROVIDE(_edata = __data_end); PROVIDE(__data_end__ = __data_end);
  PROVIDE(_sidata = __data_load); PROVIDE(__etext = __data_load);
  PROVIDE(_sbss = __bss_start); PROVIDE(__bss_start__ = __bss_start);
  PROVIDE(_ebss = __bss_end); PROVIDE(__bss_end__ = __bss_end);
  PROVIDE(_estack = __stack_top); PROVIDE(__StackTop = __stack_top);
  PROVIDE(_Min_Stack_Size = __stack_size);
  {symbols}

  PROVIDE(__stack_room = ORIGIN({data}) + LENGTH({data}) - ABSOLUTE(_end));
  /* Where memory overflows, that message says more. */
  ASSERT(_end > ORIGIN({data}) + LENGTH({data}) || __stack_room >= __stack_size,
    \"the data leaves only __stack_room bytes of {data} for a stack that needs __stack_size\")
}}
"
    ))
}

/// The lines of `MEMORY`. `-Ttext` and `-Tdata` leave out what lies before them.
pub fn regions(board: &Board, options: &Options) -> Result<String, String> {
    if board.data.is_none() && options.data_address.is_some() {
        return Err(format!("-Tdata needs a script: '{}' has one memory for code and data", board.name));
    }
    // A program that says where it goes may be the boot loader itself.
    let reserved = if options.text_address.is_some() { board.boot_loader_size } else { 0 };
    let code = Memory { length: board.code.length + reserved, ..board.code };
    regions_of(&code, board.data.as_ref(), board.others, options)
}

pub fn regions_of(
    code: &Memory,
    data: Option<&Memory>,
    others: &[Memory],
    options: &Options,
) -> Result<String, String> {
    let line = |memory: &Memory, start: Option<u64>| {
        let (name, origin) = (memory.name, u64::from(memory.origin));
        let (start, end) = (start.unwrap_or(origin), origin + u64::from(memory.length));
        if !(origin..end).contains(&start) {
            return Err(format!("{start:#x} is not in {name}, which lasts from {origin:#x} to {end:#x}"));
        }
        Ok(format!("  {name} : ORIGIN = {start:#x}, LENGTH = {:#x}\n", end - start))
    };
    let data = data.map(|memory| line(memory, options.data_address));
    let others = others.iter().map(|memory| line(memory, None));
    [line(code, options.text_address)].into_iter().chain(data).chain(others).collect()
}
