# Each of the ways to ask for picolibc, on a processor of its own. Every program prints and leaves QEMU.
FLAGS = -O2 -Wall -Werror --crt0=semihost --oslib=semihost
ARM = arm-none-eabi-gcc $(FLAGS) -mthumb
RISCV = riscv64-unknown-elf-gcc $(FLAGS) -mcmodel=medany -Wl,--defsym=__flash=0x80000000,--defsym=__ram=0x80200000
QEMU = -nographic -semihosting -kernel a.out 2>&1

all:
	@$(ARM) --specs=picolibc.specs -mcpu=cortex-m4 -mfloat-abi=hard -T memory.ld main.c
	@qemu-system-arm -M mps2-an386 $(QEMU)
	@$(ARM) --sysroot=/usr/lib/picolibc/arm-none-eabi -mcpu=cortex-m0 -Wl,--defsym=__flash=0,--defsym=__ram_size=16K main.c
	@qemu-system-arm -M microbit $(QEMU)
	@test $$($(RISCV) --libc=system -march=rv32imc -mabi=ilp32 -print-multi-directory) = rv32im/ilp32
	@$(RISCV) --libc=system -march=rv32imc -mabi=ilp32 main.c
	@qemu-system-riscv32 -M virt -bios none $(QEMU)
	@$(RISCV) --libc=picolibc -march=rv64gc -mabi=lp64d -DPICOLIBC_INTEGER_PRINTF_SCANF main.c
	@qemu-system-riscv64 -M virt -bios none $(QEMU)
