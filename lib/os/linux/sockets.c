// Sockets.

#include "system_call.h"
#include <sys/socket.h>

int socket(int family, int type, int protocol) {
    return SYSTEM_CALL(SOCKET, family, type, protocol);
}

int socketpair(int family, int type, int protocol, int ends[2]) {
    return LONG_SYSTEM_CALL(SOCKETPAIR, family, type, protocol, ends);
}

int bind(int socket, const struct sockaddr *address, socklen_t size) {
    return SYSTEM_CALL(BIND, socket, address, size);
}

int connect(int socket, const struct sockaddr *address, socklen_t size) {
    return SYSTEM_CALL(CONNECT, socket, address, size);
}

int listen(int socket, int backlog) {
    return SYSTEM_CALL(LISTEN, socket, backlog);
}

int accept(int socket, struct sockaddr *address, socklen_t *size) {
    return LONG_SYSTEM_CALL(ACCEPT4, socket, address, size, 0);
}

int accept4(int socket, struct sockaddr *address, socklen_t *size, int flags) {
    return LONG_SYSTEM_CALL(ACCEPT4, socket, address, size, flags);
}

int shutdown(int socket, int directions) {
    return SYSTEM_CALL(SHUTDOWN, socket, directions);
}

int getsockname(int socket, struct sockaddr *address, socklen_t *size) {
    return SYSTEM_CALL(GETSOCKNAME, socket, address, size);
}

int getpeername(int socket, struct sockaddr *address, socklen_t *size) {
    return SYSTEM_CALL(GETPEERNAME, socket, address, size);
}

int getsockopt(int socket, int level, int option, void *value, socklen_t *size) {
    return LONG_SYSTEM_CALL(GETSOCKOPT, socket, level, option, value, size);
}

int setsockopt(int socket, int level, int option, const void *value, socklen_t size) {
    return LONG_SYSTEM_CALL(SETSOCKOPT, socket, level, option, value, size);
}

ssize_t send(int socket, const void *bytes, size_t count, int flags) {
    return LONG_SYSTEM_CALL(SENDTO, socket, bytes, count, flags);
}

ssize_t recv(int socket, void *bytes, size_t count, int flags) {
    return LONG_SYSTEM_CALL(RECVFROM, socket, bytes, count, flags);
}

ssize_t sendto(int socket, const void *bytes, size_t count, int flags, const struct sockaddr *to, socklen_t size) {
    return LONG_SYSTEM_CALL(SENDTO, socket, bytes, count, flags, to, size);
}

ssize_t recvfrom(int socket, void *bytes, size_t count, int flags, struct sockaddr *from, socklen_t *size) {
    return LONG_SYSTEM_CALL(RECVFROM, socket, bytes, count, flags, from, size);
}

ssize_t sendmsg(int socket, const struct msghdr *message, int flags) {
    return SYSTEM_CALL(SENDMSG, socket, message, flags);
}

ssize_t recvmsg(int socket, struct msghdr *message, int flags) {
    return SYSTEM_CALL(RECVMSG, socket, message, flags);
}

struct cmsghdr *__cmsg_nxthdr(const struct msghdr *message, const struct cmsghdr *header) {
    size_t left = (char *)message->msg_control + message->msg_controllen - (char *)header;
    if (header->cmsg_len < sizeof *header || header->cmsg_len > left || CMSG_SPACE(header->cmsg_len) > left)
        return NULL;
    return (struct cmsghdr *)((char *)header + CMSG_ALIGN(header->cmsg_len));
}
