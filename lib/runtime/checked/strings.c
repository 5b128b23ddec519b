// Checked copies of memory and strings.

#include "checked.h"
#include "os.h"
#include <stdlib.h>
#include <string.h>

void __chk_fail(void) {
    static const char message[] = "buffer overflow: aborting\n";
    __os_write(2, message, sizeof message - 1);
    abort();
}

void *__memcpy_chk(void *to, const void *from, size_t size, size_t room) {
    return memcpy(to, from, within(size, room));
}

void *__mempcpy_chk(void *to, const void *from, size_t size, size_t room) {
    return (char *)__memcpy_chk(to, from, size, room) + size;
}

void *__memmove_chk(void *to, const void *from, size_t size, size_t room) {
    return memmove(to, from, within(size, room));
}

void *__memset_chk(void *to, int byte, size_t size, size_t room) {
    return memset(to, byte, within(size, room));
}

char *__stpcpy_chk(char *to, const char *from, size_t room) {
    return (char *)__mempcpy_chk(to, from, strlen(from) + 1, room) - 1;
}

char *__strcpy_chk(char *to, const char *from, size_t room) {
    __stpcpy_chk(to, from, room);
    return to;
}

char *__strncpy_chk(char *to, const char *from, size_t size, size_t room) {
    return strncpy(to, from, within(size, room));
}

char *__stpncpy_chk(char *to, const char *from, size_t size, size_t room) {
    return __strncpy_chk(to, from, size, room) + strnlen(from, size);
}

char *__strncat_chk(char *to, const char *from, size_t size, size_t room) {
    within(strnlen(to, room) + strnlen(from, size) + 1, room);
    return strncat(to, from, size);
}

char *__strcat_chk(char *to, const char *from, size_t room) {
    return __strncat_chk(to, from, room, room);
}
