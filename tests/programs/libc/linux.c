// options: -pthread -D_GNU_SOURCE
// What only Linux has: pthreads, sockets to the test itself, polling and terminals.
#include "support.h"
#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/utsname.h>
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
}

int main(void) {
    check_threads();
    check_sockets();
    check_names();
    check_formats();
}
