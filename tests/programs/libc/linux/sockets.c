// Sockets to the test itself, waiting for them, and addresses as text.
#define _GNU_SOURCE
#include "../support.h"
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <termios.h>
#include <unistd.h>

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
    char text[9];
    CHECK(poll(&watched, 1, -1) == 1 && recv(ends[1], text, 9, 0) == 4 && strcmp(text, "abc") == 0);
    CHECK(fcntl(ends[1], F_SETFL, O_NDELAY) == 0 && recv(ends[1], text, 9, 0) < 0 && errno == EAGAIN);
    CHECK(shutdown(ends[0], SHUT_WR) == 0 && recv(ends[1], text, 9, 0) == 0);
    CHECK(tcgetattr(ends[0], &(struct termios){0}) < 0 && errno == ENOTTY);
}

static void check_addresses(void) {
    char text[INET6_ADDRSTRLEN];
    static const char *const valid[] = {"::", "::1", "1::", "1:0:0:2::3", "1:2:3:4:5:6:0:8", "::ffff:1.2.3.4", "fe80::a:b"};
    static const char *const invalid[] = {"", ":", "1:", ":1", "1::2::3", "12345::", "1:2:3:4:5:6:7", "1:2:3:4:5:6:7::8", ":::"};
    struct in6_addr address;
    for (size_t i = 0; i < COUNT(valid); i++) {
        CHECK(inet_pton(AF_INET6, valid[i], &address) == 1);
        CHECK_TEXT(inet_ntop(AF_INET6, &address, text, sizeof text), valid[i]);
    }
    CHECK(IN6_IS_ADDR_LINKLOCAL(&address) && !IN6_IS_ADDR_MULTICAST(&address) && !IN6_IS_ADDR_V4MAPPED(&address));
    CHECK(IN6_IS_ADDR_LOOPBACK(&in6addr_loopback) && IN6_IS_ADDR_UNSPECIFIED(&in6addr_any) && !IN6_IS_ADDR_LOOPBACK(&in6addr_any));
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

// A counter goes through a socket, and is then watched by its new number.
static void check_passing_descriptor(void) {
    int ends[2], counter = eventfd(0, EFD_NONBLOCK), copy, set = epoll_create1(EPOLL_CLOEXEC);
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof counter)] = {0}, byte = 0;
    struct msghdr message = {.msg_iov = &(struct iovec){&byte, 1}, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    *header = (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof counter), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &counter, sizeof counter);
    CHECK(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0 && sendmsg(ends[0], &message, 0) == 1 && recvmsg(ends[1], &message, 0) == 1);
    memcpy(&copy, CMSG_DATA(header), sizeof copy);
    CHECK(copy != counter && !CMSG_NXTHDR(&message, header));

    struct epoll_event event = {EPOLLIN, {.u64 = 0x123456789}}, ready[2];
    CHECK(epoll_ctl(set, EPOLL_CTL_ADD, copy, &event) == 0 && epoll_wait(set, ready, 2, 0) == 0);
    CHECK(write(counter, &(eventfd_t){1}, sizeof(eventfd_t)) == sizeof(eventfd_t) && epoll_wait(set, ready, 2, -1) == 1);
    CHECK(ready->events == EPOLLIN && ready->data.u64 == 0x123456789);
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(set, &readable);
    CHECK(pselect(set + 1, &readable, NULL, NULL, &(struct timespec){9, 0}, &(sigset_t){0}) == 1);
}

int main(void) {
    check_sockets();
    check_addresses();
    check_hosts();
    check_passing_descriptor();
}
