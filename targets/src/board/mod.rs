//! Boards: what a program needs, beyond a triple, to start and to be heard.
//!
//! The linker makes its script from the memories. The library's start-up code and console are compiled with the
//! rest of the description as macros.

mod list;

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

pub use list::BOARDS;

use crate::Choices;

/// A board, or a machine that exists only in an emulator.
#[derive(Debug, PartialEq, Eq)]
pub struct Board {
    /// What `--board` calls it.
    pub name: &'static str,
    /// Its processor.
    pub core: &'static Core,
    /// Where code and constants go, and the first values of data.
    pub code: Memory,
    /// The bytes past `code` that are left to a boot loader.
    pub boot_loader_size: u32,
    /// Where data, the heap and the stack go, if not after the code.
    pub data: Option<Memory>,
    /// Further memories. Each takes the section of its own name in lower case, which start-up leaves as it is.
    pub others: &'static [Memory],
    /// The UART behind the standard streams.
    pub console: Console,
    /// What `<board.h>` drives, if the board is real hardware.
    pub devices: Option<Devices>,
    /// The device's interrupts in order, separated by spaces, each without `_IRQHandler`; `-` is one that is unused.
    pub interrupts: &'static str,
    /// The address of a register that turns the machine off.
    pub power_switch: Option<u32>,
    /// What stops a stack from growing out of its memory in the emulator, if the bus does not.
    pub stack_guard: Option<StackGuard>,
    /// What QEMU calls the machine.
    pub emulated_as: &'static str,
}

/// A way to make a stack fault when it overflows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StackGuard {
    /// A region of ARMv7-M's memory protection unit.
    Region,
    /// ARMv8-M's stack limit register.
    Limit,
}

/// A board's processor, as the options that select it.
#[derive(Debug, PartialEq, Eq)]
pub struct Core {
    /// What the processors of its kind share.
    pub family: &'static Family,
    cpu: Option<&'static str>,
    mcu: Option<&'static str>,
    architecture: Option<&'static str>,
    abi: Option<&'static str>,
    /// Arguments are passed in it, if there is one.
    fpu: Option<&'static str>,
    code_model: Option<&'static str>,
}

/// How programs are built and run for one kind of processor.
#[derive(Debug, PartialEq, Eq)]
pub struct Family {
    /// The target.
    pub triple: &'static str,
    /// The symbol that runs at reset.
    pub entry: &'static str,
    /// The program that emulates it.
    pub emulator: &'static str,
    /// What that program needs to be told besides the machine's name.
    pub emulator_options: &'static [&'static str],
    /// Debian's package of that program.
    pub emulator_package: &'static str,
    /// Whether the emulator has semihosting. If not, it loads an image as firmware, and the program sends its
    /// reports and its exit status over the console.
    pub has_semihosting: bool,
}

/// A processor whose name also settles its memories, so that a program for it needs no board or script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chip {
    /// What `-mmcu` calls it.
    pub name: String,
    /// All of its flash.
    pub code: Memory,
    /// Its own RAM.
    pub data: Memory,
    /// What keeps data without power.
    pub eeprom: Memory,
    /// The board whose start-up code and console serve it. Without one it needs somebody else's C library.
    pub board: Option<&'static Board>,
}

impl Chip {
    /// Whether this very chip is on the board.
    pub fn is_on(&self, board: &Board) -> bool {
        board.core.mcu == Some(&self.name)
    }
}

/// A range of addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    /// Its name in scripts and reports.
    pub name: &'static str,
    /// Its first address.
    pub origin: u32,
    /// Its size in bytes.
    pub length: u32,
}

/// A UART, used at 115,200 baud with the clock that the board has at reset.
#[derive(Debug, PartialEq, Eq)]
pub struct Console {
    /// Chooses among the library's drivers.
    driver: &'static str,
    address: u32,
    /// What the driver writes to set the rate.
    divisor: u32,
    /// Registers and the bits to set in them, which give the UART its clock and its pins.
    wiring: &'static [(u32, u32)],
}

/// A board's pins and timer.
#[derive(Debug, PartialEq, Eq)]
pub struct Devices {
    /// Choose among the library's drivers.
    pins: &'static str,
    timer: &'static str,
    /// The number of the pin that lights the LED.
    led: u32,
    /// How fast the timer counts with the clock that the board has at reset, and in QEMU.
    ticks_per_microsecond: [u32; 2],
}

impl Board {
    /// The board that `--board=name` means.
    pub fn named(name: &str) -> Option<&'static Self> {
        BOARDS.iter().find(|board| board.name == name)
    }

    /// Fills in what `given` leaves open. Naming another processor drops the board's floating point and ABI too.
    pub fn choices(&self, mut given: Choices) -> Choices {
        let fill = |choice: &mut Option<String>, value: Option<&str>| {
            *choice = choice.take().or(value.map(String::from));
        };
        let Core { cpu, mcu, architecture, abi, fpu, code_model, .. } = *self.core;
        let differs = |given: &Option<String>, own| given.is_some() && given.as_deref() != own;
        if !differs(&given.cpu, cpu) && !differs(&given.architecture, architecture) {
            fill(&mut given.cpu, cpu);
            fill(&mut given.architecture, architecture);
            fill(&mut given.abi, abi);
            fill(&mut given.fpu, fpu);
            fill(&mut given.float_abi, fpu.and(Some("hard")));
        }
        fill(&mut given.mcu, mcu);
        fill(&mut given.code_model, code_model);
        given
    }

    /// The options of GCC and Clang with which a source compiles as it does for the board.
    pub fn gcc_options(&self) -> Vec<String> {
        let Choices { cpu, mcu, architecture, abi, fpu, float_abi, code_model, .. } =
            self.choices(Choices::default());
        let named = [
            ("cpu", cpu),
            ("mcu", mcu),
            ("arch", architecture),
            ("abi", abi),
            ("fpu", fpu),
            ("float-abi", float_abi),
            ("cmodel", code_model),
        ];
        let machine = named.into_iter().filter_map(|(name, value)| Some(format!("-m{name}={}", value?)));
        machine.chain(self.predefined_macros().map(|(name, value)| format!("-D{name}={value}"))).collect()
    }

    /// The macros that describe the board to every source, through `<board.h>`.
    pub fn predefined_macros(&self) -> impl Iterator<Item = (&'static str, String)> {
        let led = self.devices.as_ref().map(|devices| ("__BOARD_LED__", devices.led.to_string()));
        [("__BOARD_NAME__", format!("\"{}\"", self.name))].into_iter().chain(led)
    }

    /// The macros that describe the board to the library, as `-D` would take them.
    pub fn library_macros(&self) -> Vec<String> {
        let Console { driver, address, divisor, wiring } = self.console;
        let wiring: String =
            wiring.iter().map(|(register, bits)| format!("SET({register}u,{bits}u)")).collect();
        let interrupts: String = (self.interrupts.split_whitespace())
            .map(|name| if name == "-" { "NONE".to_string() } else { format!("NAMED({name}_IRQHandler)") } + " ")
            .collect();
        let macros = [
            format!("CONSOLE_DRIVER=\"uart_{driver}.h\""),
            format!("CONSOLE_ADDRESS={address}u"),
            format!("CONSOLE_DIVISOR={divisor}u"),
            format!("CONSOLE_WIRING(SET)={wiring}"),
            format!("BOARD_INTERRUPTS(NAMED,NONE)={interrupts}"),
            format!("BOARD_DATA_ORIGIN={:#x}", self.data.as_ref().unwrap_or(&self.code).origin),
        ];
        let guard = self.stack_guard.map(|guard| match guard {
            StackGuard::Region => "BOARD_GUARDS_BY_REGION".into(),
            StackGuard::Limit => "BOARD_GUARDS_BY_LIMIT".into(),
        });
        let devices =
            self.devices.iter().flat_map(|Devices { pins, timer, ticks_per_microsecond, .. }| {
                [
                    format!("PINS_DRIVER=\"pins_{pins}.h\""),
                    format!("TIMER_DRIVER=\"timer_{timer}.h\""),
                    format!("REAL_TICKS_PER_MICROSECOND={}u", ticks_per_microsecond[0]),
                    format!("EMULATED_TICKS_PER_MICROSECOND={}u", ticks_per_microsecond[1]),
                ]
            });
        macros
            .into_iter()
            .chain(devices)
            .chain(guard)
            .chain(self.power_switch.map(|address| format!("BOARD_POWER_SWITCH={address}u")))
            .collect()
    }
}
