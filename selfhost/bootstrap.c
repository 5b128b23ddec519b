// EmbCC as a C program. module.c is what wasm2c makes of embcc.wasm; this file gives it the few runtime
// functions that it calls, and passes its imports on to the ISO C host's system.c.
//
//     wasm2c embcc.wasm --module-name=module -o module.c
//     cc -std=c99 -O1 -I. -I WABT/include selfhost/bootstrap.c hosts/iso/system.c -lm -o embcc
//
// As C99, wabt's header asks for no threads.

// The module is a compiler that we built, not something to confine: it gets no more checks than a native build.
#define WASM_RT_SKIP_SIGNAL_RECOVERY 1
#define WASM_RT_NONCONFORMING_UNCHECKED_STACK_EXHAUSTION 1
#include "module.c"

#include "../hosts/bridge/imports.h"

#include <stdio.h>

static w2c_module instance;
static size_t memory_capacity;

static void out_of_memory(void) {
    fputs("embcc: error: out of memory\n", stderr);
    exit(1);
}

bool wasm_rt_is_initialized(void) {
    return true;
}

void wasm_rt_trap(wasm_rt_trap_t trap) {
    fprintf(stderr, "embcc: error: internal compiler error: WebAssembly trap %d\n", (int)trap);
    exit(1);
}

uint64_t wasm_rt_grow_memory(wasm_rt_memory_t *memory, uint64_t added_pages) {
    uint64_t old_pages = memory->pages, pages = old_pages + added_pages, size = pages * memory->page_size;
    if (pages > memory->max_pages || size > SIZE_MAX / 2)
        return (uint64_t)-1;
    if (size > memory_capacity) {
        uint8_t *data = realloc(memory->data, size + size / 2);
        if (!data)
            return (uint64_t)-1;
        memory->data = data;
        memory_capacity = size + size / 2;
    }
    memset(memory->data + memory->size, 0, size - memory->size);
    memory->pages = pages;
    memory->size = size;
    memory->data_end = memory->data + size;
    return old_pages;
}

void wasm_rt_allocate_memory(wasm_rt_memory_t *memory, uint64_t pages, uint64_t max_pages, bool is64,
                             uint32_t page_size) {
    *memory = (wasm_rt_memory_t){.page_size = page_size, .max_pages = max_pages, .is64 = is64};
    if (wasm_rt_grow_memory(memory, pages) != 0)
        out_of_memory();
}

void wasm_rt_free_memory(wasm_rt_memory_t *memory) {
    free(memory->data);
}

void wasm_rt_allocate_funcref_table(wasm_rt_funcref_table_t *table, uint32_t size, uint32_t max_size) {
    *table = (wasm_rt_funcref_table_t){calloc(size, sizeof *table->data), max_size, size};
    if (!table->data)
        out_of_memory();
}

void wasm_rt_free_funcref_table(wasm_rt_funcref_table_t *table) {
    free(table->data);
}

static void *at(u32 address) {
    return instance.w2c_memory.data + address;
}

#define IMPORT(name) w2c_embcc_embcc_##name
typedef struct w2c_embcc *Unused;

u32 IMPORT(reply)(Unused _, u32 buffer, u32 capacity) { return (u32)embcc_reply(at(buffer), capacity); }
u32 IMPORT(argument)(Unused _, u32 index) { return embcc_argument(index); }
u32 IMPORT(environment)(Unused _, u32 name) { return embcc_environment(at(name)); }
u32 IMPORT(machine)(Unused _) { return embcc_machine(); }
u64 IMPORT(now)(Unused _) { return embcc_now(); }
u32 IMPORT(read_file)(Unused _, u32 path) { return embcc_read_file(at(path)); }
u32 IMPORT(probe)(Unused _, u32 path) { return embcc_probe(at(path)); }
u32 IMPORT(commit_file)(Unused _, u32 staged, u32 path) { return embcc_commit_file(at(staged), at(path)); }
u32 IMPORT(remove_file)(Unused _, u32 path) { return embcc_remove_file(at(path)); }
u32 IMPORT(create_folder)(Unused _, u32 path) { return embcc_create_folder(at(path)); }
u32 IMPORT(read_input)(Unused _, u32 limit) { return embcc_read_input(limit); }
u32 IMPORT(print)(Unused _, u32 stream, u32 bytes, u32 size) { return embcc_print(stream, at(bytes), size); }
void IMPORT(exit)(Unused _, u32 status) { embcc_exit(status); }

u32 IMPORT(stage_file)(Unused _, u32 path, u32 bytes, u32 size, u32 is_executable) {
    return embcc_stage_file(at(path), at(bytes), size, is_executable);
}

int embcc_main(void) {
    wasm2c_module_instantiate(&instance, NULL);
    return w2c_module_embcc_main(&instance);
}
