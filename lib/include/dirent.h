/* Directory entries (POSIX). */
#ifndef _DIRENT_H
#define _DIRENT_H 1

#include <sys/types.h>

typedef struct __directory DIR;

struct dirent {
    __UINT64_TYPE__ d_ino;
    __INT64_TYPE__ d_off;
    unsigned short d_reclen;
    unsigned char d_type;
    char d_name[256];
};

#define DT_UNKNOWN 0
#define DT_FIFO 1
#define DT_CHR 2
#define DT_DIR 4
#define DT_BLK 6
#define DT_REG 8
#define DT_LNK 10
#define DT_SOCK 12

DIR *opendir(const char *);
DIR *fdopendir(int);
struct dirent *readdir(DIR *);
void rewinddir(DIR *);
long telldir(DIR *);
void seekdir(DIR *, long);
int closedir(DIR *);
int dirfd(DIR *);

int scandir(const char *, struct dirent ***, int (*)(const struct dirent *),
            int (*)(const struct dirent **, const struct dirent **));
int alphasort(const struct dirent **, const struct dirent **);

#endif
