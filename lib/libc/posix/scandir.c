// Reading a whole directory into a sorted list.

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

int alphasort(const struct dirent **one, const struct dirent **other) {
    return strcmp((*one)->d_name, (*other)->d_name);
}

int scandir(const char *path, struct dirent ***result, int (*is_wanted)(const struct dirent *),
            int (*compare)(const struct dirent **, const struct dirent **)) {
    DIR *directory = opendir(path);
    if (!directory)
        return -1;
    struct dirent **list = NULL, *entry;
    int count = 0;
    while ((entry = readdir(directory))) {
        if (is_wanted && !is_wanted(entry))
            continue;
        // The list doubles whenever its length is a power of two.
        struct dirent **longer = count & (count - 1) ? list : reallocarray(list, 2UL * count + 1, sizeof *list);
        list = longer ? longer : list;
        if (!longer || !(list[count] = malloc(sizeof *entry)))
            break;
        *list[count++] = *entry;
    }
    closedir(directory);
    if (entry) {
        while (count > 0)
            free(list[--count]);
        free(list);
        return -1;
    }
    if (compare)
        qsort(list, count, sizeof *list, (int (*)(const void *, const void *))compare);
    *result = list;
    return count;
}
