__flash = 0;
__flash_size = 1M;
__ram = 0x20000000;
__ram_size = 64K;
INCLUDE picolibc.ld
