/* Internet addresses (POSIX). */
#ifndef _NETINET_IN_H
#define _NETINET_IN_H 1

#include <endian.h>
#include <stdint.h>
#include <sys/socket.h>

typedef uint16_t in_port_t;
typedef uint32_t in_addr_t;

struct in_addr {
    in_addr_t s_addr;
};

struct in6_addr {
    __extension__ union {
        uint8_t s6_addr[16];
        uint32_t s6_addr32[4];
    };
};

struct sockaddr_in {
    sa_family_t sin_family;
    in_port_t sin_port;
    struct in_addr sin_addr;
    unsigned char sin_zero[8];
};

struct sockaddr_in6 {
    sa_family_t sin6_family;
    in_port_t sin6_port;
    uint32_t sin6_flowinfo;
    struct in6_addr sin6_addr;
    uint32_t sin6_scope_id;
};

struct ip_mreq {
    struct in_addr imr_multiaddr, imr_interface;
};

#define IPPROTO_IP 0
#define IPPROTO_ICMP 1
#define IPPROTO_TCP 6
#define IPPROTO_UDP 17
#define IPPROTO_IPV6 41
#define IP_TOS 1
#define IP_TTL 2
#define IP_MULTICAST_IF 32
#define IP_MULTICAST_TTL 33
#define IP_MULTICAST_LOOP 34
#define IP_ADD_MEMBERSHIP 35
#define IP_DROP_MEMBERSHIP 36
#define IPV6_V6ONLY 26

#define INADDR_ANY 0U
#define INADDR_LOOPBACK 0x7f000001U
#define INADDR_BROADCAST 0xffffffffU
#define INADDR_NONE 0xffffffffU
#define INET_ADDRSTRLEN 16
#define INET6_ADDRSTRLEN 46
#define IN6ADDR_ANY_INIT {{{0}}}
#define IN6ADDR_LOOPBACK_INIT {{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}}}

#define __IN6_STARTS(address, text) (__builtin_memcmp((const struct in6_addr *)(address), text, sizeof text - 1) == 0)
#define IN6_IS_ADDR_UNSPECIFIED(address) __IN6_STARTS(address, "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0")
#define IN6_IS_ADDR_LOOPBACK(address) __IN6_STARTS(address, "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1")
#define IN6_IS_ADDR_V4MAPPED(address) __IN6_STARTS(address, "\0\0\0\0\0\0\0\0\0\0\xff\xff")
#define IN6_IS_ADDR_MULTICAST(address) __IN6_STARTS(address, "\xff")
#define IN6_IS_ADDR_LINKLOCAL(address) (ntohl(((const struct in6_addr *)(address))->s6_addr32[0]) >> 22 == 0x3fa)

extern const struct in6_addr in6addr_any, in6addr_loopback;

uint16_t htons(uint16_t);
uint32_t htonl(uint32_t);
uint16_t ntohs(uint16_t);
uint32_t ntohl(uint32_t);

#endif
