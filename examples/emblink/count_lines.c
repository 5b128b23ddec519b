// Counts the lines of every file in a directory, with EmbLinkOS's own calls. The program starts itself as a
// child that can see nothing but that directory, and can only read it. The child shares the files among threads,
// and its report comes back through a pipe.
//
//     embcc count_lines.c -o count_lines.embx
//     /data/src/count_lines.embx /data/src

#include <emblink.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WORKERS = 4, REPORT_DESCRIPTOR = 10 };

static struct emblink_entry *entries;
static long entry_count, next_entry, *line_counts;
static struct emblink_lock lock;

static long count_lines(int file) {
    char block[4096];
    long lines = 0;
    for (ssize_t size; (size = read(file, block, sizeof block)) > 0;)
        for (ssize_t i = 0; i < size; i++)
            lines += block[i] == '\n';
    return lines;
}

// Gives the number of lines that this thread has counted.
static int work(void *unused) {
    (void)unused;
    for (int total = 0;;) {
        // The lock guards the list, and the library's table of open files.
        emblink_lock(&lock);
        long index = next_entry++;
        int is_file = index < entry_count && entries[index].type == EMBLINK_FILE;
        int file = is_file ? open(entries[index].name, O_RDONLY) : -1;
        emblink_unlock(&lock);
        if (index >= entry_count)
            return total;
        line_counts[index] = file < 0 ? -1 : count_lines(file);
        if (file >= 0) {
            total += line_counts[index];
            emblink_lock(&lock);
            close(file);
            emblink_unlock(&lock);
        }
    }
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const struct emblink_entry *)left)->name, ((const struct emblink_entry *)right)->name);
}

static int fail(const char *what) {
    perror(what);
    return 1;
}

static int child(const char *directory) {
    if (chdir(directory) < 0 || (entry_count = emblink_list_directory(".", &entries)) < 0)
        return fail(directory);
    qsort(entries, entry_count, sizeof *entries, by_name);
    if (!(line_counts = calloc(entry_count, sizeof *line_counts)))
        return fail("calloc");

    struct emblink_thread *workers[WORKERS];
    int started = 0, total = 0;
    while (started < WORKERS && (workers[started] = emblink_thread_create(work, NULL)))
        started++;
    if (started == 0)
        return fail("emblink_thread_create");
    while (started > 0)
        total += emblink_thread_join(workers[--started]);

    for (long i = 0; i < entry_count; i++)
        if (line_counts[i] >= 0)
            printf("%6ld %s\n", line_counts[i], entries[i].name);
    printf("%6d in all\n", total);
    return 0;
}

int main(int argc, char **argv, char **envp) {
    if (argc == 3 && strcmp(argv[1], "--child") == 0)
        return child(argv[2]);
    char *directory = argc > 1 ? argv[1] : ".";
    printf("May open files: %s\n", emblink_capabilities() & EMBLINK_CAP_FILESYSTEM ? "yes" : "no");
    printf("May use the network: %s\n", emblink_capabilities() & EMBLINK_CAP_NETWORK ? "yes" : "no");

    int ends[2];
    if (emblink_pipe(ends) < 0)
        return fail("emblink_pipe");
    struct emblink_action actions[] = {
        {EMBLINK_BIND, .path = directory, .flags = EMBLINK_READ_ONLY},
        {EMBLINK_INSTALL_PIPE, .descriptor = STDOUT_FILENO, .handle = ends[1]},
    };
    int handle = emblink_spawn(argv[0], (char *[]){argv[0], "--child", directory, NULL}, envp, actions, 2);
    if (handle < 0)
        return fail("emblink_spawn");

    // The pipe ends once the child holds the only way to write to it, and exits.
    emblink_close_handle(ends[1]);
    emblink_install_pipe(ends[0], REPORT_DESCRIPTOR);
    char block[256];
    for (ssize_t size; (size = read(REPORT_DESCRIPTOR, block, sizeof block)) > 0;)
        fwrite(block, 1, size, stdout);
    return emblink_wait(handle);
}
