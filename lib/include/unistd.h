/* The system's services (POSIX). */
#ifndef _UNISTD_H
#define _UNISTD_H 1

#include <sys/types.h>

typedef __INTPTR_TYPE__ intptr_t;

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2

#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4

#define _SC_CLK_TCK 2
#define _SC_PAGESIZE 30
#define _SC_PAGE_SIZE _SC_PAGESIZE

extern char **environ;
extern char *optarg;
extern int optind, opterr, optopt;

ssize_t read(int, void *, size_t);
ssize_t write(int, const void *, size_t);
ssize_t pread(int, void *, size_t, off_t);
ssize_t pwrite(int, const void *, size_t, off_t);
off_t lseek(int, off_t, int);
int close(int);
int dup(int);
int dup2(int, int);
int pipe(int[2]);
int isatty(int);
int fsync(int);
int fdatasync(int);
int ftruncate(int, off_t);
int fchown(int, uid_t, gid_t);

int access(const char *, int);
int chdir(const char *);
int fchdir(int);
char *getcwd(char *, size_t);
int chown(const char *, uid_t, gid_t);
int link(const char *, const char *);
int symlink(const char *, const char *);
ssize_t readlink(const char *, char *, size_t);
int truncate(const char *, off_t);
int unlink(const char *);
int unlinkat(int, const char *, int);
int rmdir(const char *);

__NORETURN void _exit(int);
pid_t fork(void);
int execve(const char *, char *const[], char *const[]);
int execv(const char *, char *const[]);
int execvp(const char *, char *const[]);
int execl(const char *, const char *, ...);
int execle(const char *, const char *, ...);
int execlp(const char *, const char *, ...);
pid_t getpid(void);
pid_t getppid(void);
uid_t getuid(void);
uid_t geteuid(void);
gid_t getgid(void);
gid_t getegid(void);

unsigned alarm(unsigned);
int pause(void);
unsigned sleep(unsigned);
int usleep(useconds_t);
void *sbrk(intptr_t);
long sysconf(int);
int getpagesize(void);
int getopt(int, char *const[], const char *);

#ifdef __linux__
#define _POSIX_VERSION 200809L
#define _POSIX_THREADS 200809L
#define _POSIX_TIMERS 200809L
#define _POSIX_MONOTONIC_CLOCK 200809L
#define _POSIX_MAPPED_FILES 200809L
#define _POSIX_SPAWN 200809L
#define _POSIX_VDISABLE 0

#define _SC_ARG_MAX 0
#define _SC_CHILD_MAX 1
#define _SC_NGROUPS_MAX 3
#define _SC_OPEN_MAX 4
#define _SC_LINE_MAX 43
#define _SC_IOV_MAX 60
#define _SC_GETGR_R_SIZE_MAX 69
#define _SC_GETPW_R_SIZE_MAX 70
#define _SC_NPROCESSORS_CONF 83
#define _SC_NPROCESSORS_ONLN 84
#define _SC_PHYS_PAGES 85
#define _SC_AVPHYS_PAGES 86
#define _SC_HOST_NAME_MAX 180
#define _PC_NAME_MAX 3
#define _PC_PATH_MAX 4
#define _PC_PIPE_BUF 5

int pipe2(int[2], int);
int dup3(int, int, int);
int lchown(const char *, uid_t, gid_t);
ssize_t readlinkat(int, const char *, char *, size_t);
int faccessat(int, const char *, int, int);
int fchownat(int, const char *, uid_t, gid_t, int);
int linkat(int, const char *, int, const char *, int);
int symlinkat(const char *, int, const char *);
pid_t setsid(void);
pid_t getpgid(pid_t);
pid_t getpgrp(void);
int setpgid(pid_t, pid_t);
int getentropy(void *, size_t);
int gethostname(char *, size_t);
pid_t vfork(void);
useconds_t ualarm(useconds_t, useconds_t);
pid_t getsid(pid_t);
int getgroups(int, gid_t *);
int setuid(uid_t);
int setgid(gid_t);
int seteuid(uid_t);
int setegid(gid_t);
long pathconf(const char *, int);
long fpathconf(int, int);
char *ttyname(int);
int ttyname_r(int, char *, size_t);
pid_t tcgetpgrp(int);
int tcsetpgrp(int, pid_t);

#ifdef __XOPEN_VISIBLE
#define F_ULOCK 0
#define F_LOCK 1
#define F_TLOCK 2
#define F_TEST 3

int lockf(int, int, off_t);
int nice(int);
int setreuid(uid_t, uid_t);
int setregid(gid_t, gid_t);
void sync(void);
#endif

#ifdef __DEFAULT_VISIBLE
int chroot(const char *);
int daemon(int, int);
#endif

#ifdef _GNU_SOURCE
int execvpe(const char *, char *const[], char *const[]);
#endif
#endif

#endif
