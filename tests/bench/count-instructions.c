// A QEMU plugin that counts how often each instruction runs. At exit it writes the file `executed` in the current
// folder, with a hexadecimal address and a count on each line. An address may come more than once.
//
// Debian ships no header for plugins, so what this one calls is declared here, as of version 1 of the interface.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct qemu_plugin_tb;
struct qemu_plugin_insn;
enum { INLINE_ADD_U64 };

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, struct qemu_plugin_tb *));
void qemu_plugin_register_vcpu_tb_exec_inline(struct qemu_plugin_tb *, int operation, void *counter, uint64_t);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t, void *), void *);
size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *);
struct qemu_plugin_insn *qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct qemu_plugin_insn *);

int qemu_plugin_version = 1;

static struct block {
    struct block *next;
    uint64_t runs;
    size_t length;
    uint64_t addresses[];
} *blocks;

static void on_translation(uint64_t id, struct qemu_plugin_tb *translated) {
    size_t length = qemu_plugin_tb_n_insns(translated);
    struct block *block = malloc(sizeof *block + length * sizeof *block->addresses);
    if (!block)
        abort();
    *block = (struct block){.next = blocks, .length = length};
    blocks = block;
    for (size_t i = 0; i < length; i++)
        block->addresses[i] = qemu_plugin_insn_vaddr(qemu_plugin_tb_get_insn(translated, i));
    qemu_plugin_register_vcpu_tb_exec_inline(translated, INLINE_ADD_U64, &block->runs, 1);
}

static void at_exit(uint64_t id, void *unused) {
    FILE *file = fopen("executed", "w");
    if (!file)
        abort();
    for (struct block *block = blocks; block; block = block->next)
        for (size_t i = 0; i < block->length; i++)
            fprintf(file, "%" PRIx64 " %" PRIu64 "\n", block->addresses[i], block->runs);
    fclose(file);
}

int qemu_plugin_install(uint64_t id, const void *information, int argc, char **argv) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu_plugin_register_atexit_cb(id, at_exit, NULL);
    return 0;
}
