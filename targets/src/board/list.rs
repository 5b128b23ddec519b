//! The boards that EmbCC knows.

use super::{Board, Console, Core, Devices, Family, Memory, StackGuard};

use crate::avr::{DATA_ORIGIN, EEPROM_ORIGIN};

const KIB: u32 = 1 << 10;
const MIB: u32 = 1 << 20;

const CORTEX_M: Family = Family {
    triple: "arm-none-eabi",
    entry: "Reset_Handler",
    emulator: "qemu-system-arm",
    emulator_options: &[],
    emulator_package: "qemu-system-arm",
    has_semihosting: true,
};

const RV32: Family = Family {
    triple: "riscv32-unknown-elf",
    entry: "_start",
    emulator: "qemu-system-riscv32",
    emulator_options: &["-bios", "none"],
    emulator_package: "qemu-system-misc",
    has_semihosting: true,
};

const RV64: Family = Family { triple: "riscv64-unknown-elf", emulator: "qemu-system-riscv64", ..RV32 };

const AARCH64: Family = Family {
    triple: "aarch64-elf",
    entry: "_start",
    emulator: "qemu-system-aarch64",
    // It runs code for any processor that `-mcpu` may name.
    emulator_options: &["-cpu", "max"],
    emulator_package: "qemu-system-arm",
    has_semihosting: true,
};

const AVR: Family = Family {
    triple: "avr",
    entry: "_start",
    emulator: "qemu-system-avr",
    emulator_options: &[],
    emulator_package: "qemu-system-misc",
    has_semihosting: false,
};

const fn avr(mcu: &'static str) -> Core {
    Core {
        family: &AVR,
        cpu: None,
        mcu: Some(mcu),
        architecture: None,
        abi: None,
        fpu: None,
        code_model: None,
    }
}

const fn cortex(cpu: &'static str, fpu: Option<&'static str>) -> Core {
    Core {
        family: &CORTEX_M,
        cpu: Some(cpu),
        mcu: None,
        architecture: None,
        abi: None,
        fpu,
        code_model: None,
    }
}

const fn riscv(family: &'static Family, architecture: &'static str, abi: &'static str) -> Core {
    Core {
        family,
        cpu: None,
        mcu: None,
        architecture: Some(architecture),
        abi: Some(abi),
        fpu: None,
        code_model: Some("medany"),
    }
}

const fn flash(origin: u32, length: u32) -> Memory {
    Memory { name: "FLASH", origin, length }
}

const fn ram(origin: u32, length: u32) -> Memory {
    Memory { name: "RAM", origin, length }
}

const CORTEX_M4F: Core = cortex("cortex-m4", Some("fpv4-sp-d16"));

const MPS2_AN385: Board = Board {
    name: "mps2-an385",
    core: &cortex("cortex-m3", None),
    code: flash(0, 4 * MIB),
    boot_loader_size: 0,
    data: Some(ram(0x2000_0000, 4 * MIB)),
    others: &[],
    console: Console { driver: "cmsdk", address: 0x4000_4000, divisor: 217, wiring: &[] },
    devices: Some(Devices { pins: "mps2", timer: "systick", led: 64, ticks_per_microsecond: [25, 25] }),
    interrupts: "UART0RX UART0TX UART1RX UART1TX UART2RX UART2TX GPIO0ALL GPIO1ALL TIMER0 TIMER1 DUALTIMER SPI_0_1 \
        UART_0_1_2_OVF ETHERNET I2S TOUCHSCREEN GPIO2 GPIO3 UART3RX UART3TX UART4RX UART4TX SPI_2 SPI_3_4 \
        GPIO0_0 GPIO0_1 GPIO0_2 GPIO0_3 GPIO0_4 GPIO0_5 GPIO0_6 GPIO0_7",
    power_switch: None,
    stack_guard: Some(StackGuard::Region),
    emulated_as: "mps2-an385",
};

const VIRT_RV32: Board = Board {
    name: "virt-rv32",
    core: &riscv(&RV32, "rv32imac", "ilp32"),
    code: ram(0x8000_0000, 64 * MIB),
    boot_loader_size: 0,
    data: None,
    others: &[],
    console: Console { driver: "16550", address: 0x1000_0000, divisor: 2, wiring: &[] },
    devices: None,
    interrupts: "",
    power_switch: Some(0x10_0000),
    stack_guard: None,
    emulated_as: "virt",
};

/// Its boot loader has the last 512 bytes of flash.
const UNO: Board = Board {
    name: "uno",
    core: &avr("atmega328p"),
    code: flash(0, 32 * KIB - 512),
    boot_loader_size: 512,
    data: Some(ram(DATA_ORIGIN + 0x100, 2 * KIB)),
    others: &[Memory { name: "EEPROM", origin: EEPROM_ORIGIN, length: KIB }],
    console: Console { driver: "avr", address: 0xc0, divisor: 16, wiring: &[] },
    interrupts: "",
    devices: Some(Devices { pins: "avr", timer: "avr", led: 13, ticks_per_microsecond: [2, 2] }),
    power_switch: None,
    stack_guard: None,
    emulated_as: "uno",
};

/// Every board, in the order that messages list them.
pub static BOARDS: &[Board] = &[
    MPS2_AN385,
    Board { name: "mps2-an386", core: &CORTEX_M4F, emulated_as: "mps2-an386", ..MPS2_AN385 },
    Board {
        name: "mps2-an505",
        core: &cortex("cortex-m33", Some("fpv5-sp-d16")),
        code: flash(0x1000_0000, MIB),
        boot_loader_size: 0,
        data: Some(ram(0x1010_0000, 3 * MIB)),
        others: &[],
        console: Console { driver: "cmsdk", address: 0x5020_0000, divisor: 174, wiring: &[] },
        devices: Some(Devices { pins: "mps2", timer: "systick", led: 64, ticks_per_microsecond: [20, 20] }),
        interrupts: "NONSEC_WATCHDOG_RESET NONSEC_WATCHDOG S32K_TIMER TIMER0 TIMER1 DUALTIMER - - - MPC PPC MSC \
            BRIDGE_ERROR - - - - - - - - - - - - - - - - - - - UART0RX UART0TX UART1RX UART1TX UART2RX UART2TX \
            UART3RX UART3TX UART4RX UART4TX UART0 UART1 UART2 UART3 UART4 UARTOVF ETHERNET I2S TSC SPI0 SPI1 SPI2 \
            SPI3 SPI4 DMA0_ERROR DMA0_TC DMA0 DMA1_ERROR DMA1_TC DMA1 DMA2_ERROR DMA2_TC DMA2 DMA3_ERROR DMA3_TC \
            DMA3 GPIO0 GPIO1 GPIO2 GPIO3",
        power_switch: None,
        stack_guard: Some(StackGuard::Limit),
        emulated_as: "mps2-an505",
    },
    Board {
        name: "microbit",
        core: &cortex("cortex-m0", None),
        code: flash(0, 256 * KIB),
        boot_loader_size: 0,
        data: Some(ram(0x2000_0000, 16 * KIB)),
        others: &[],
        // P0.24 becomes an output that rests high.
        console: Console {
            driver: "nrf51",
            address: 0x4000_2000,
            divisor: 0x01d7_e000,
            wiring: &[(0x5000_0504, 1 << 24), (0x5000_0514, 1 << 24)],
        },
        devices: Some(Devices { pins: "nrf51", timer: "nrf51", led: 13, ticks_per_microsecond: [1, 1] }),
        interrupts: "POWER_CLOCK RADIO UART0 SPI0_TWI0 SPI1_TWI1 - GPIOTE ADC TIMER0 TIMER1 TIMER2 RTC0 TEMP RNG ECB \
            CCM_AAR WDT RTC1 QDEC LPCOMP SWI0 SWI1 SWI2 SWI3 SWI4 SWI5",
        power_switch: None,
        stack_guard: None,
        emulated_as: "microbit",
    },
    Board {
        name: "lm3s6965evb",
        core: MPS2_AN385.core,
        code: flash(0, 256 * KIB),
        boot_loader_size: 0,
        data: Some(ram(0x2000_0000, 64 * KIB)),
        others: &[],
        // Clocks for UART0 and port A; PA0 and PA1 become its digital pins.
        console: Console {
            driver: "pl011",
            address: 0x4000_c000,
            divisor: 417,
            wiring: &[(0x400f_e104, 1), (0x400f_e108, 1), (0x4000_4420, 3), (0x4000_451c, 3)],
        },
        devices: Some(Devices {
            pins: "stellaris",
            timer: "systick",
            led: 40,
            ticks_per_microsecond: [12, 13],
        }),
        interrupts: "GPIOPortA GPIOPortB GPIOPortC GPIOPortD GPIOPortE UART0 UART1 SSI0 I2C0 PWMFault PWMGen0 PWMGen1 \
            PWMGen2 QEI0 ADCSeq0 ADCSeq1 ADCSeq2 ADCSeq3 Watchdog Timer0A Timer0B Timer1A Timer1B Timer2A Timer2B \
            Comp0 Comp1 - SysCtrl FlashCtrl GPIOPortF GPIOPortG - UART2 - Timer3A Timer3B I2C1 QEI1 - - - Ethernet \
            Hibernate",
        power_switch: None,
        stack_guard: Some(StackGuard::Region),
        emulated_as: "lm3s6965evb",
    },
    Board {
        name: "stm32f405",
        core: &CORTEX_M4F,
        code: flash(0x0800_0000, MIB),
        boot_loader_size: 0,
        data: Some(ram(0x2000_0000, 128 * KIB)),
        others: &[Memory { name: "CCMRAM", origin: 0x1000_0000, length: 64 * KIB }],
        // Clocks for port A and USART1; PA9 and PA10 take their seventh alternate function.
        console: Console {
            driver: "stm32",
            address: 0x4001_1000,
            divisor: 139,
            wiring: &[
                (0x4002_3830, 1),
                (0x4002_3844, 1 << 4),
                (0x4002_0024, 0x770),
                (0x4002_0000, 0xa << 18),
            ],
        },
        devices: Some(Devices { pins: "stm32", timer: "systick", led: 33, ticks_per_microsecond: [16, 168] }),
        interrupts: "WWDG PVD TAMP_STAMP RTC_WKUP FLASH RCC EXTI0 EXTI1 EXTI2 EXTI3 EXTI4 DMA1_Stream0 DMA1_Stream1 \
            DMA1_Stream2 DMA1_Stream3 DMA1_Stream4 DMA1_Stream5 DMA1_Stream6 ADC CAN1_TX CAN1_RX0 CAN1_RX1 CAN1_SCE \
            EXTI9_5 TIM1_BRK_TIM9 TIM1_UP_TIM10 TIM1_TRG_COM_TIM11 TIM1_CC TIM2 TIM3 TIM4 I2C1_EV I2C1_ER I2C2_EV \
            I2C2_ER SPI1 SPI2 USART1 USART2 USART3 EXTI15_10 RTC_Alarm OTG_FS_WKUP TIM8_BRK_TIM12 TIM8_UP_TIM13 \
            TIM8_TRG_COM_TIM14 TIM8_CC DMA1_Stream7 FSMC SDIO TIM5 SPI3 UART4 UART5 TIM6_DAC TIM7 DMA2_Stream0 \
            DMA2_Stream1 DMA2_Stream2 DMA2_Stream3 DMA2_Stream4 - - CAN2_TX CAN2_RX0 CAN2_RX1 CAN2_SCE OTG_FS \
            DMA2_Stream5 DMA2_Stream6 DMA2_Stream7 USART6 I2C3_EV I2C3_ER OTG_HS_EP1_OUT OTG_HS_EP1_IN OTG_HS_WKUP \
            OTG_HS - - HASH_RNG FPU",
        power_switch: None,
        stack_guard: None,
        emulated_as: "netduinoplus2",
    },
    VIRT_RV32,
    Board { name: "virt-rv64", core: &riscv(&RV64, "rv64imafdc", "lp64d"), ..VIRT_RV32 },
    Board {
        name: "virt-aarch64",
        core: &Core { family: &AARCH64, ..cortex("cortex-a53", None) },
        code: ram(0x4000_0000, 64 * MIB),
        console: Console { driver: "pl011", address: 0x0900_0000, divisor: 833, wiring: &[] },
        power_switch: None,
        ..VIRT_RV32
    },
    UNO,
    Board { name: "nano", code: flash(0, 30 * KIB), boot_loader_size: 2 * KIB, ..UNO },
    Board {
        name: "mega2560",
        core: &avr("atmega2560"),
        code: flash(0, 248 * KIB),
        boot_loader_size: 8 * KIB,
        data: Some(ram(DATA_ORIGIN + 0x200, 8 * KIB)),
        others: &[Memory { name: "EEPROM", origin: EEPROM_ORIGIN, length: 4 * KIB }],
        emulated_as: "mega2560",
        ..UNO
    },
];
