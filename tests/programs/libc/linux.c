// options: -pthread -D_GNU_SOURCE
// What only Linux has: pthreads, sockets to the test itself, polling and terminals.
#include "support.h"
#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <netdb.h>
#include <poll.h>
#include <pthread.h>
#include <pty.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_barrier_t barrier;
static sem_t finished;
static int pair[2], serial_count;

static void *work(void *argument) {
    for (int i = 0; i < 200; i++) {
        pthread_rwlock_wrlock(&lock);
        pair[0]++, pair[1]++;
        pthread_rwlock_unlock(&lock);
        pthread_rwlock_rdlock(&lock);
        CHECK(pair[0] == pair[1] && pthread_rwlock_trywrlock(&lock) == EBUSY);
        pthread_rwlock_unlock(&lock);
        if (pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD)
            serial_count++;
    }
    sem_post(&finished);
    return argument;
}

static void check_threads(void) {
    pthread_attr_t detached;
    pthread_attr_init(&detached);
    pthread_attr_setdetachstate(&detached, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&detached, 65536);
    pthread_barrier_init(&barrier, NULL, 2);
    sem_init(&finished, 0, 0);
    pthread_t one, other;
    void *result;
    CHECK(pthread_create(&one, &detached, work, NULL) == 0 && pthread_create(&other, NULL, work, pair) == 0);
    CHECK(sem_wait(&finished) == 0 && sem_wait(&finished) == 0 && sem_trywait(&finished) < 0 && errno == EAGAIN);
    CHECK(pthread_join(other, &result) == 0 && result == pair && pair[0] == 400 && serial_count == 200);

    pthread_mutexattr_t checking;
    pthread_mutex_t mutex;
    pthread_mutexattr_init(&checking);
    pthread_mutexattr_settype(&checking, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&mutex, &checking);
    CHECK(pthread_mutex_unlock(&mutex) == EPERM && !pthread_mutex_lock(&mutex) && pthread_mutex_lock(&mutex) == EDEADLK);
}

static void check_sockets(void) {
    int ends[2];
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    struct pollfd watched = {ends[1], POLLIN, 0};
    CHECK(poll(&watched, 1, 1) == 0 && writev(ends[0], (struct iovec[]){{"ab", 2}, {"c", 2}}, 2) == 4);
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(ends[0], &readable);
    FD_SET(ends[1], &readable);
    CHECK(select(ends[1] + 1, &readable, NULL, NULL, &(struct timeval){1, 0}) == 1 && FD_ISSET(ends[1], &readable));
    char text[INET6_ADDRSTRLEN];
    CHECK(poll(&watched, 1, -1) == 1 && recv(ends[1], text, 9, 0) == 4 && strcmp(text, "abc") == 0);
    CHECK(fcntl(ends[1], F_SETFL, O_NDELAY) == 0 && recv(ends[1], text, 9, 0) < 0 && errno == EAGAIN);
    CHECK(shutdown(ends[0], SHUT_WR) == 0 && recv(ends[1], text, 9, 0) == 0);
    CHECK(tcgetattr(ends[0], &(struct termios){0}) < 0 && errno == ENOTTY);

    static const char *const valid[] = {"::", "::1", "1::", "1:0:0:2::3", "1:2:3:4:5:6:0:8", "::ffff:1.2.3.4", "fe80::a:b"};
    static const char *const invalid[] = {"", ":", "1:", ":1", "1::2::3", "12345::", "1:2:3:4:5:6:7", "1:2:3:4:5:6:7::8", ":::"};
    struct in6_addr address;
    for (size_t i = 0; i < COUNT(valid); i++) {
        CHECK(inet_pton(AF_INET6, valid[i], &address) == 1);
        CHECK_TEXT(inet_ntop(AF_INET6, &address, text, sizeof text), valid[i]);
    }
    for (size_t i = 0; i < COUNT(invalid); i++)
        CHECK(inet_pton(AF_INET6, invalid[i], &address) == 0);
    CHECK(!inet_pton(AF_INET, "1.2.3.256", &address) && !inet_pton(AF_INET, "1.2.3", &address));
    CHECK(ntohl(inet_addr("0x7f.1")) == INADDR_LOOPBACK && inet_addr("1.2.3.4.5") == INADDR_NONE);
    CHECK_TEXT(inet_ntoa((struct in_addr){htonl(0x01020304)}), "1.2.3.4");
}

#define HINTS(flags, family, type) &(struct addrinfo){.ai_flags = flags, .ai_family = family, .ai_socktype = type}

// The addresses that a search finds, as text, or "" with its error.
static const char *found(const char *host, const char *service, const struct addrinfo *hints, int error) {
    static char text[400];
    struct addrinfo *first = NULL;
    CHECK(getaddrinfo(host, service, hints, &first) == error);
    char *end = strcpy(text, ""), number[NI_MAXHOST], port[NI_MAXSERV];
    for (struct addrinfo *one = first; one; one = one->ai_next) {
        int flags = NI_NUMERICHOST | NI_NUMERICSERV;
        CHECK(getnameinfo(one->ai_addr, one->ai_addrlen, number, sizeof number, port, sizeof port, flags) == 0);
        CHECK(getnameinfo(one->ai_addr, one->ai_addrlen, number, 2, NULL, 0, NI_NUMERICHOST) == EAI_OVERFLOW);
        end += sprintf(end, "%s %s/%d;", number, port, one->ai_protocol);
    }
    freeaddrinfo(first);
    return text;
}

static void check_hosts(void) {
    CHECK_TEXT(found("127.1", "80", HINTS(0, AF_INET, SOCK_STREAM), 0), "127.0.0.1 80/6;");
    CHECK(strstr(found("LocalHost", NULL, HINTS(0, AF_INET, SOCK_STREAM), 0), "127.0.0.1 0/6;"));
    CHECK_TEXT(found("0::1", "53", NULL, 0), "::1 53/6;::1 53/17;");
    CHECK_TEXT(found(NULL, "1", HINTS(AI_PASSIVE, AF_UNSPEC, SOCK_DGRAM), 0), "0.0.0.0 1/17;:: 1/17;");
    CHECK_TEXT(found("127.0.0.2", "1", HINTS(AI_V4MAPPED, AF_INET6, SOCK_STREAM), 0), "::ffff:127.0.0.2 1/6;");
    found("::1", "1", HINTS(0, AF_INET, 0), EAI_NONAME);
    found("localhost", "1", HINTS(AI_NUMERICHOST, AF_UNSPEC, 0), EAI_NONAME);
    found("::1", "65536", NULL, EAI_SERVICE);
    found("::1", "1", HINTS(0, AF_UNIX, 0), EAI_FAMILY);
    found("::1", "1", HINTS(0, AF_INET6, 99), EAI_SOCKTYPE);
}

static void check_child_on_terminal(void) {
    int controller, terminal, status;
    struct winsize size = {.ws_col = 77};
    CHECK(openpty(&controller, &terminal, NULL, NULL, &size) == 0);
    pid_t child = vfork();
    if (child == 0) {
        dup2(terminal, STDOUT_FILENO);
        execvpe("sh", (char *[]){"sh", "-c", "test -t 1 && printf $WORD", NULL}, (char *[]){"WORD=x", NULL});
        _exit(1);
    }
    char letter;
    CHECK(waitpid(child, &status, 0) == child && status == 0 && read(controller, &letter, 1) == 1 && letter == 'x');
    size.ws_col = 0;
    CHECK(ioctl(controller, TIOCGWINSZ, &size) == 0 && size.ws_col == 77);
}

// As an object compiled with glibc's headers calls it.
struct long_action {
    void (*handler)(int);
    unsigned long mask[16];
    int flags;
    void (*restorer)(void);
};
int plain_sigaction(int, const struct long_action *, struct long_action *) __asm__("sigaction");

static void on_alarm(int number) {
    CHECK(number == SIGALRM);
    sem_post(&finished);
}

static void check_alarm(void) {
    struct long_action action = {on_alarm, {1 << (SIGUSR1 - 1)}, SA_RESTART, NULL}, old;
    struct sigaction own;
    CHECK(plain_sigaction(SIGALRM, &action, NULL) == 0 && plain_sigaction(SIGALRM, NULL, &old) == 0);
    CHECK(old.handler == on_alarm && old.mask[0] == action.mask[0] && (old.flags & SA_RESTART));
    CHECK(sigaction(SIGALRM, NULL, &own) == 0 && sigismember(&own.sa_mask, SIGUSR1) && (own.sa_flags & SA_RESTART));
    CHECK(alarm(1000) == 0 && ualarm(1000, 0) > 500000000 && sem_wait(&finished) == 0);
}

static int is_text(const struct dirent *entry) {
    return fnmatch("*.txt", entry->d_name, FNM_PERIOD) == 0;
}

static void check_names(void) {
    CHECK(!fnmatch("a*[!b-d][[:digit:]]?\\*", "axxe1y*", 0) && fnmatch("a*[!b-d]", "aeb", 0) && !fnmatch("[]x][a", "][a", 0));
    CHECK(fnmatch("*.c", "a/b.c", FNM_PATHNAME) && !fnmatch("*/*.C", "a/b.c", FNM_PATHNAME | FNM_CASEFOLD));
    CHECK(mkdir("listed", 0700) == 0 && chdir("listed") == 0);
    for (int i = 0; i < 5; i++)
        fclose(fopen((const char *[]){"b.txt", ".c.txt", "a.txt", "d.c", "e.txt"}[i], "w"));
    struct dirent **list;
    CHECK(scandir(".", &list, is_text, alphasort) == 3 && list[0]->d_name[0] == 'a' && list[2]->d_name[0] == 'e');
    struct utsname names;
    CHECK(uname(&names) == 0 && strcmp(names.sysname, "Linux") == 0 && sysconf(_SC_NPROCESSORS_ONLN) > 0);
    CHECK(getentropy(&names, 8) == 0);
}

static void check_formats(void) {
    char text[64];
    snprintf(text, sizeof text, "%3$s %2$*4$.1f %1$d %5$Lg %3$s", 1, 2.5, "c", 5, 6.0L);
    CHECK_TEXT(text, "c   2.5 1 6 c");
    errno = ENOENT;
    snprintf(text, sizeof text, "%.7m");
    CHECK_TEXT(text, "No such");
    const char *sentence = "abcdefghijklmnopqrstuvwxyz0123456789 skipped xy12z wide";
    char *word, *pair, *digits, *untouched = NULL;
    wchar_t *wide;
    CHECK(sscanf(sentence, "%ms %*ms %2mc%m[0-9]z %mls%ms", &word, &pair, &digits, &wide, &untouched) == 4);
    CHECK(strlen(word) == 36 && !memcmp(word, sentence, 36) && !memcmp(pair, "xy", 2) && !strcmp(digits, "12"));
    CHECK(!memcmp(wide, L"wide", sizeof L"wide") && sscanf("a", "%m[0-9]", &untouched) == 0 && !untouched);
    free(word), free(pair), free(digits), free(wide);
}

#if BYTE_ORDER != LITTLE_ENDIAN || BYTE_ORDER == BIG_ENDIAN
#error "the byte order is not defined where glibc defines it"
#endif

static void check_relative_paths(void) {
    struct stat status;
    CHECK(mkdir("folder", 0700) == 0);
    int folder = open("folder", O_RDONLY), file = openat(folder, "file", O_CREAT | O_WRONLY, 0600), count = 0;
    CHECK(linkat(folder, "file", folder, "hard", 0) == 0 && symlinkat("file", folder, "soft") == 0);
    CHECK(fchmodat(folder, "soft", 0640, 0) == 0 && fchownat(folder, "soft", -1, -1, AT_SYMLINK_NOFOLLOW) == 0);
    CHECK(fstat(file, &status) == 0 && (status.st_mode & 0777) == 0640 && status.st_nlink == 2);
    CHECK(faccessat(folder, "hard", R_OK, 0) == 0 && faccessat(folder, "hard", X_OK, 0) < 0);
    CHECK(!fdopendir(file) && errno == ENOTDIR);
    DIR *directory = fdopendir(folder);
    for (struct dirent *entry; (entry = readdir(directory));)
        count += unlinkat(folder, entry->d_name, 0) == 0;
    CHECK(count == 3 && closedir(directory) == 0 && rmdir("folder") == 0);
}

static void check_waiting_for_signals(void) {
    int number, status;
    pid_t child = fork();
    if (child == 0) {
        sigset_t set;
        sigemptyset(&set);
        sigaddset(&set, SIGUSR2);
        CHECK(sigprocmask(SIG_BLOCK, &set, NULL) == 0 && setpgid(0, 0) == 0 && killpg(getpid(), SIGUSR2) == 0);
        _exit(sigwait(&set, &number) == 0 ? number : 0);
    }
    CHECK(wait4(child, &status, 0, NULL) == child && status == SIGUSR2 << 8);
    CHECK_TEXT(strerror(ENOMEDIUM), "No medium found");
    CHECK_TEXT(strsignal(SIGHUP), "Hangup");
    CHECK_TEXT(strsignal(SIGSYS), "Bad system call");
    CHECK(sigaltstack(&(stack_t){malloc(MINSIGSTKSZ), 0, MINSIGSTKSZ}, NULL) == 0);
}

int main(void) {
    check_relative_paths();
    check_waiting_for_signals();
    check_threads();
    check_sockets();
    check_hosts();
    check_child_on_terminal();
    check_alarm();
    check_names();
    check_formats();
}
