# A Makefile in the manner of a vendor's, for GCC and newlib.
PREFIX = arm-none-eabi-
CPU = -mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -mfloat-abi=hard
CFLAGS = $(CPU) $(LIBC) -Og -g -gdwarf-2 -Wall -fdata-sections -ffunction-sections -MMD -MP -MF"$(@:%.o=%.d)"
LDFLAGS = $(CPU) $(LIBC) -specs=nano.specs -u _printf_float -nostartfiles -Tmemory.ld -Wl,-Map=app.map,--cref -Wl,--gc-sections

app.bin: app.elf
	$(PREFIX)objcopy -O binary -S $< $@

app.elf: start.o libapp.a
	$(PREFIX)gcc $^ $(LDFLAGS) -lc -lm -lnosys -o $@
	$(PREFIX)size $@
	$(PREFIX)nm -n $@ | grep ' T main$$'

libapp.a: main.o
	$(PREFIX)ar rc $@ $^
	$(PREFIX)ranlib $@

%.o: %.c
	$(PREFIX)gcc -c $(CFLAGS) -Wa,--defsym,SQUARE=1764 -Wa,-a,-ad,-alms=$(<:.c=.lst) $< -o $@

%.o: %.s
	$(PREFIX)as $(CPU) --gdwarf-2 --defsym STACK_TOP=0x100000 $< -o $@

-include main.d
