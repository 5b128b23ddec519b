// lwIP as a small device has it: IPv4, TCP and UDP, with no operating system.
#define NO_SYS 1
#define SYS_LIGHTWEIGHT_PROT 0
#define LWIP_NETCONN 0
#define LWIP_SOCKET 0
#define LWIP_DHCP 1
#define LWIP_DNS 1
#define MEM_ALIGNMENT 4
