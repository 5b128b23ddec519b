// From the names of hosts and services to socket addresses, and back.
//
// A name is a number, or a word of /etc/hosts or /etc/services. No name server is asked.

#include "characters.h"
#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_WORDS = 40 };

union address {
    struct sockaddr any;
    struct sockaddr_in four;
    struct sockaddr_in6 six;
};

// One of the two files, and the words of its current line.
struct table {
    FILE *file;
    char *line, *words[MOST_WORDS];
    size_t capacity;
    int count;
};

static void close_table(struct table *table) {
    if (table->file)
        fclose(table->file);
    free(table->line);
}

#define OPEN_TABLE(name, path) __attribute__((cleanup(close_table))) struct table name = {.file = fopen(path, "re")}

static int next_entry(struct table *table) {
    while (table->file && getline(&table->line, &table->capacity, table->file) >= 0) {
        char *rest = table->line, *word;
        rest[strcspn(rest, "#")] = '\0';
        for (table->count = 0; table->count < MOST_WORDS && (word = strtok_r(NULL, " \t\r\n", &rest));)
            table->words[table->count++] = word;
        if (table->count >= 2)
            return 1;
    }
    return 0;
}

// Every word but the one at `value` is a name.
static int has_name(const struct table *table, int value, const char *name) {
    for (int i = 0; i < table->count; i++) {
        if (i != value && strcasecmp(table->words[i], name) == 0)
            return 1;
    }
    return 0;
}

// Gives -1 unless the text is a port's number and then `suffix`.
static int parse_port(const char *text, const char *suffix) {
    char *end;
    unsigned long port = strtoul(text, &end, 10);
    return digit_value(*text) < 10 && port <= 0xffff && strcmp(end, suffix) == 0 ? (int)port : -1;
}

static int port_of_entry(const struct table *services, int is_datagram) {
    return parse_port(services->words[1], is_datagram ? "/udp" : "/tcp");
}

static int port_named(const char *name, int is_datagram) {
    OPEN_TABLE(services, "/etc/services");
    while (next_entry(&services)) {
        if (has_name(&services, 1, name) && port_of_entry(&services, is_datagram) >= 0)
            return port_of_entry(&services, is_datagram);
    }
    return -1;
}

static int parse_address(const char *text, union address *address) {
    struct in_addr four;
    *address = (union address){.six = {.sin6_family = AF_INET6}};
    if (!inet_aton(text, &four))
        return inet_pton(AF_INET6, text, &address->six.sin6_addr);
    address->four = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = four};
    return !strpbrk(text, " \t\r\n");
}

static const struct {
    int type, protocol;
} kinds[2] = {{SOCK_STREAM, IPPROTO_TCP}, {SOCK_DGRAM, IPPROTO_UDP}};

struct search {
    struct addrinfo hints, *first, **last;
    int ports[2]; // For each of `kinds`, or -1 if it is not wanted.
    int is_mapping, is_out_of_memory;
};

static int choose_ports(struct search *search, const char *service) {
    const struct addrinfo *hints = &search->hints;
    int number = service && *service ? parse_port(service, "") : 0, error = EAI_SOCKTYPE;
    if (number < 0 && (hints->ai_flags & AI_NUMERICSERV))
        return EAI_NONAME;
    if (hints->ai_socktype == SOCK_RAW) {
        search->ports[0] = 0, search->ports[1] = -1;
        return service ? EAI_SERVICE : 0;
    }
    for (int i = 0; i < 2; i++) {
        search->ports[i] = -1;
        if ((!hints->ai_socktype || hints->ai_socktype == kinds[i].type)
            && (!hints->ai_protocol || hints->ai_protocol == kinds[i].protocol)) {
            search->ports[i] = number >= 0 ? number : port_named(service, i);
            error = EAI_SERVICE;
        }
    }
    return search->ports[0] < 0 && search->ports[1] < 0 ? error : 0;
}

// Each result is one block, which also holds its address and name.
static void add_result(struct search *search, union address address, int kind, const char *name) {
    const struct addrinfo *hints = &search->hints;
    struct {
        struct addrinfo result;
        union address address;
        char name[];
    } *block = malloc(sizeof *block + strlen(name) + 1);
    if (!block) {
        search->is_out_of_memory = 1;
        return;
    }
    block->address = address;
    block->address.four.sin_port = htons(search->ports[kind]); // Both families have it in one place.
    block->result = (struct addrinfo){
        .ai_flags = hints->ai_flags,
        .ai_family = address.any.sa_family,
        .ai_socktype = hints->ai_socktype == SOCK_RAW ? SOCK_RAW : kinds[kind].type,
        .ai_protocol = hints->ai_socktype == SOCK_RAW ? hints->ai_protocol : kinds[kind].protocol,
        .ai_addrlen = address.any.sa_family == AF_INET ? sizeof address.four : sizeof address.six,
        .ai_addr = &block->address.any,
        .ai_canonname = !search->first && (hints->ai_flags & AI_CANONNAME) ? strcpy(block->name, name) : NULL,
    };
    *search->last = &block->result;
    search->last = &block->result.ai_next;
}

// Gives whether the text is an address, wanted or not.
static int add_address(struct search *search, const char *text, const char *name) {
    union address address;
    if (!parse_address(text, &address))
        return 0;
    int family = search->is_mapping ? AF_INET : search->hints.ai_family;
    if (family != AF_UNSPEC && family != address.any.sa_family)
        return 1;
    if (search->is_mapping) {
        struct in6_addr mapped = {.s6_addr32 = {0, 0, htonl(0xffff), address.four.sin_addr.s_addr}};
        address.six = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_addr = mapped};
    }
    for (int kind = 0; kind < 2; kind++) {
        if (search->ports[kind] >= 0)
            add_result(search, address, kind, name);
    }
    return 1;
}

static void add_host(struct search *search, const char *host) {
    if (add_address(search, host, host) || (search->hints.ai_flags & AI_NUMERICHOST))
        return;
    OPEN_TABLE(hosts, "/etc/hosts");
    while (next_entry(&hosts)) {
        if (has_name(&hosts, 0, host))
            add_address(search, hosts.words[0], hosts.words[1]);
    }
}

int getaddrinfo(const char *host, const char *service, const struct addrinfo *hints, struct addrinfo **results) {
    enum { KNOWN = AI_PASSIVE | AI_CANONNAME | AI_NUMERICHOST | AI_V4MAPPED | AI_ALL | AI_ADDRCONFIG | AI_NUMERICSERV };
    struct search search = {.hints = hints ? *hints : (struct addrinfo){0}, .last = &search.first};
    int flags = search.hints.ai_flags, family = search.hints.ai_family;
    if (!host && !service)
        return EAI_NONAME;
    if ((flags & ~KNOWN) || (!host && (flags & AI_CANONNAME)))
        return EAI_BADFLAGS;
    if (family != AF_UNSPEC && family != AF_INET && family != AF_INET6)
        return EAI_FAMILY;
    int error = choose_ports(&search, service);
    if (error)
        return error;
    if (host) {
        add_host(&search, host);
        search.is_mapping = family == AF_INET6 && (flags & AI_V4MAPPED) && (!search.first || (flags & AI_ALL));
        if (search.is_mapping)
            add_host(&search, host);
    } else {
        add_host(&search, flags & AI_PASSIVE ? "0.0.0.0" : "127.0.0.1");
        add_host(&search, flags & AI_PASSIVE ? "::" : "::1");
    }
    if (search.is_out_of_memory)
        return freeaddrinfo(search.first), EAI_MEMORY;
    return search.first ? (*results = search.first, 0) : EAI_NONAME;
}

void freeaddrinfo(struct addrinfo *results) {
    for (struct addrinfo *next; results; results = next) {
        next = results->ai_next;
        free(results);
    }
}

static int give_name(char *text, size_t size, const char *name) {
    return strlen(name) < size ? (strcpy(text, name), 0) : EAI_OVERFLOW;
}

static const char *show_address(const union address *address, char text[INET6_ADDRSTRLEN]) {
    int family = address->any.sa_family;
    const void *bytes = family == AF_INET ? (const void *)&address->four.sin_addr : &address->six.sin6_addr;
    return inet_ntop(family, bytes, text, INET6_ADDRSTRLEN);
}

static int name_host(const union address *address, char *text, size_t size, int flags) {
    char number[INET6_ADDRSTRLEN], other_number[INET6_ADDRSTRLEN];
    show_address(address, number);
    if (!(flags & NI_NUMERICHOST)) {
        OPEN_TABLE(hosts, "/etc/hosts");
        for (union address other; next_entry(&hosts);) {
            if (parse_address(hosts.words[0], &other) && strcmp(show_address(&other, other_number), number) == 0)
                return give_name(text, size, hosts.words[1]);
        }
    }
    return flags & NI_NAMEREQD ? EAI_NONAME : give_name(text, size, number);
}

static int name_service(int port, char *text, size_t size, int flags) {
    if (!(flags & NI_NUMERICSERV)) {
        OPEN_TABLE(services, "/etc/services");
        while (next_entry(&services)) {
            if (port_of_entry(&services, flags & NI_DGRAM) == port)
                return give_name(text, size, services.words[0]);
        }
    }
    return (size_t)snprintf(text, size, "%d", port) < size ? 0 : EAI_OVERFLOW;
}

int getnameinfo(const struct sockaddr *socket, socklen_t size, char *host, socklen_t host_size, char *service,
                socklen_t service_size, int flags) {
    const union address *address = (const union address *)socket;
    if (!(size >= sizeof address->four && socket->sa_family == AF_INET)
        && !(size >= sizeof address->six && socket->sa_family == AF_INET6))
        return EAI_FAMILY;
    int error = host && host_size ? name_host(address, host, host_size, flags) : 0;
    if (error || !service || !service_size)
        return error;
    return name_service(ntohs(address->four.sin_port), service, service_size, flags);
}

const char *gai_strerror(int error) {
    switch (error) {
    case EAI_BADFLAGS: return "Invalid flags";
    case EAI_NONAME: return "Name is not a number or in /etc/hosts, and this program has no DNS";
    case EAI_AGAIN: return "Name cannot be found for now";
    case EAI_FAIL: return "Name cannot be found";
    case EAI_FAMILY: return "Address family not supported";
    case EAI_SOCKTYPE: return "Socket type not supported";
    case EAI_SERVICE: return "Service not known for this socket type";
    case EAI_MEMORY: return "Out of memory";
    case EAI_SYSTEM: return "System error";
    case EAI_OVERFLOW: return "Name too long for its buffer";
    default: return "Unknown error";
    }
}
