/* Waiting for child processes (POSIX). */
#ifndef _SYS_WAIT_H
#define _SYS_WAIT_H 1

#include <sys/types.h>

#define WNOHANG 1
#define WUNTRACED 2

#define WEXITSTATUS(status) ((status) >> 8 & 0xff)
#define WTERMSIG(status) ((status) & 0x7f)
#define WSTOPSIG(status) WEXITSTATUS(status)
#define WIFEXITED(status) (WTERMSIG(status) == 0)
#define WIFSIGNALED(status) (WTERMSIG(status) - 1U < 0x7e)
#define WCOREDUMP(status) ((status) & 0x80)
#define WIFSTOPPED(status) (((status) & 0xff) == 0x7f)

struct rusage;

pid_t wait(int *);
pid_t waitpid(pid_t, int *, int);
pid_t wait4(pid_t, int *, int, struct rusage *);

#if defined __linux__ && defined __POSIX_VISIBLE
#include <signal.h>

typedef enum { P_ALL, P_PID, P_PGID } idtype_t;

#define WSTOPPED 2
#define WEXITED 4
#define WCONTINUED 8
#define WNOWAIT 0x1000000
#define WIFCONTINUED(status) ((status) == 0xffff)

int waitid(idtype_t, id_t, siginfo_t *, int);
#endif

#endif
