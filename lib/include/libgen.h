/* Parts of a path (POSIX). */
#ifndef _LIBGEN_H
#define _LIBGEN_H 1

char *basename(char *);
char *dirname(char *);

#endif
