// Runs a Mach-O program on Linux, so that the tests can see what its relocations and calls amount to.
//
// The program must have chained fixups. What it imports comes from glibc and libgcc, and it has one thread.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <err.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { SYMBOLS = 2, SEGMENT = 0x19, MAIN = 0x80000028, CHAINED_FIXUPS = 0x80000034 };
enum { THREAD_DATA = 0x11, THREAD_ZEROS = 0x12, INIT_OFFSETS = 0x16 };
enum { LARGEST_FILE = 1 << 26, LARGEST_IMAGE = 1 << 30, HEADER_SIZE = 32, NO_CHAIN = 0xffff };

struct command { uint32_t kind, size, operand, count, names; };
struct symbol { uint32_t name; uint8_t type, section; uint16_t description; uint64_t address; };
struct section { char names[32]; uint64_t address, size; uint32_t unused[4], flags, reserved[3]; };
struct segment { uint32_t kind, size; char name[16]; uint64_t address, extent, offset, stored; uint32_t access[2], count, flags; struct section sections[]; };
struct fixups { uint32_t version, starts, imports, names, count, format; };
struct starts { uint32_t size; uint16_t page_size, format; uint64_t offset; uint32_t unused; uint16_t count, pages[]; };

static _Alignas(8) char file[LARGEST_FILE];
static char *image;
static const struct command *symbols;

// The only thread's copy of the thread-local variables is the template itself.
char *thread_block;
void find_thread_local(void);

#ifdef __x86_64__
__asm__("find_thread_local: mov thread_block(%rip), %rax; add 16(%rdi), %rax; ret");
#define apple_printf printf
#else
__asm__("find_thread_local: ldr x0, [x0, #16]; adrp x16, thread_block; ldr x16, [x16, #:lo12:thread_block]; add x0, x0, x16; ret");

// Apple passes every unnamed argument on the stack, as Linux does once the registers are taken.
#define SEVEN(type) type, type, type, type, type, type, type
static int apple_printf(const char *format, SEVEN(long), SEVEN(double), double last, ...) {
    va_list list;
    va_start(list, last);
    return vprintf(format, list);
}
#endif

static char *imported(const char *name, int is_weak) {
    if (strcmp(name, "__tlv_bootstrap") == 0) return (char *)find_thread_local;
    if (strcmp(name, "_printf") == 0) return (char *)apple_printf;
    // The program imports its own weak definitions.
    const struct symbol *own = (struct symbol *)(file + symbols->operand);
    for (uint32_t left = symbols->count; left > 0; left--, own++)
        if (own->section != 0 && strcmp(name, file + symbols->names + own->name) == 0) return image + own->address;
    char *address = dlsym(RTLD_DEFAULT, name + 1);
    if (!address && !is_weak) errx(2, "nothing defines %s", name);
    return address;
}

// The formats of imports differ in the size of their addends.
static char *bound(const struct fixups *fixups, uint32_t index) {
    const char *all = (const char *)fixups;
    const uint32_t *entry = (const uint32_t *)(all + fixups->imports) + (index << (fixups->format - 1));
    if (fixups->format == 3) return imported(all + fixups->names + entry[1], entry[0] >> 16 & 1) + *(int64_t *)(entry + 2);
    return imported(all + fixups->names + (entry[0] >> 9), entry[0] >> 8 & 1) + (fixups->format == 2 ? (int32_t)entry[1] : 0);
}

static void follow_chain(uint64_t *field, const struct fixups *fixups) {
    for (uint64_t step = 1; step != 0; field = (uint64_t *)((uint32_t *)field + step)) {
        uint64_t word = *field, target = (word & 0xfffffffff) | (word >> 36 & 0xff) << 56;
        *field = (uint64_t)(word >> 63 ? bound(fixups, word & 0xffffff) + (word >> 24 & 0xff) : image + target);
        step = word >> 51 & 0xfff;
    }
}

static void fix_up(char *base, const struct fixups *fixups) {
    const uint32_t *table = (const uint32_t *)((const char *)fixups + fixups->starts);
    for (uint32_t segment = 1; segment <= table[0]; segment++) {
        const struct starts *starts = (const struct starts *)((const char *)table + table[segment]);
        for (int page = 0; table[segment] != 0 && page < starts->count; page++)
            if (starts->pages[page] != NO_CHAIN)
                follow_chain((uint64_t *)(base + starts->offset + page * starts->page_size + starts->pages[page]), fixups);
    }
}

int main(int count, char **words) {
    FILE *stream = fopen(words[1], "rb");
    if (!stream || fread(file, 1, sizeof file, stream) == 0) err(2, "%s", words[1]);
    if (!dlopen("libgcc_s.so.1", RTLD_NOW | RTLD_GLOBAL) || !dlopen("libm.so.6", RTLD_NOW | RTLD_GLOBAL)) errx(2, "%s", dlerror());
    char *base = mmap(0, LARGEST_IMAGE, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    char *next = file + HEADER_SIZE;
    const struct fixups *fixups = 0;
    const struct section *constructors = 0;
    uint32_t entry = 0;
    for (uint32_t left = ((uint32_t *)file)[4]; left > 0; left--, next += ((struct command *)next)->size) {
        const struct command *command = (struct command *)next;
        const struct segment *segment = (struct segment *)next;
        if (command->kind == SYMBOLS) symbols = command;
        if (command->kind == MAIN) entry = command->operand;
        if (command->kind == CHAINED_FIXUPS) fixups = (struct fixups *)(file + command->operand);
        if (command->kind != SEGMENT || segment->count == 0) continue;
        if (!image) image = base - segment->address;
        memcpy(image + segment->address, file + segment->offset, segment->stored);
        for (const struct section *section = segment->sections; section < segment->sections + segment->count; section++) {
            uint8_t type = section->flags;
            if (type == INIT_OFFSETS) constructors = section;
            if ((type == THREAD_DATA || type == THREAD_ZEROS) && !thread_block) thread_block = image + section->address;
        }
    }
    fix_up(base, fixups);
    for (uint64_t offset = 0; constructors && offset < constructors->size; offset += 4)
        ((void (*)(void))(base + *(uint32_t *)(image + constructors->address + offset)))();
    exit(((int (*)(int, char **))(base + entry))(count - 1, words + 1));
}
