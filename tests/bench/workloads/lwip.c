// Sends a stream over TCP and datagrams over UDP, through an interface whose wire leads back to itself.
#include "lwip/init.h"
#include "lwip/ip4.h"
#include "lwip/netif.h"
#include "lwip/tcp.h"
#include "lwip/timeouts.h"
#include "lwip/udp.h"
#include "workload.h"

enum { PORT = 7, QUEUE = 16 };

static struct netif interface;
static struct frame {
    u16_t size;
    unsigned char bytes[1500];
} wire[QUEUE];
static unsigned sent_frames, received_frames;
static u32_t milliseconds, received_bytes, sum;

u32_t sys_now(void) {
    return milliseconds;
}

// Nothing travels as Ethernet here, but ARP and DHCP are linked.
const struct { u8_t address[6]; } ethbroadcast, ethzero;
err_t ethernet_output() { abort(); }
err_t ethernet_input() { abort(); }

static err_t transmit(struct netif *netif, struct pbuf *packet, const ip4_addr_t *to) {
    REQUIRE(sent_frames - received_frames < QUEUE);
    struct frame *frame = &wire[sent_frames++ % QUEUE];
    frame->size = pbuf_copy_partial(packet, frame->bytes, packet->tot_len, 0);
    return ERR_OK;
}

static void deliver(void) {
    while (received_frames != sent_frames) {
        struct frame *frame = &wire[received_frames++ % QUEUE];
        struct pbuf *packet = pbuf_alloc(PBUF_RAW, frame->size, PBUF_POOL);
        REQUIRE(packet && pbuf_take(packet, frame->bytes, frame->size) == ERR_OK);
        ip4_input(packet, &interface);
    }
    milliseconds += 20;
    sys_check_timeouts();
}

static err_t start_interface(struct netif *netif) {
    netif->output = transmit;
    netif->mtu = sizeof wire->bytes;
    return ERR_OK;
}

static void consume(struct pbuf *packet) {
    received_bytes += packet->tot_len;
    sum = sum * 31 + pbuf_get_at(packet, packet->tot_len / 2);
    pbuf_free(packet);
}

static err_t on_segment(void *unused, struct tcp_pcb *connection, struct pbuf *packet, err_t error) {
    tcp_recved(connection, packet->tot_len);
    consume(packet);
    return ERR_OK;
}

static err_t on_connection(void *unused, struct tcp_pcb *connection, err_t error) {
    tcp_recv(connection, on_segment);
    return ERR_OK;
}

static void on_datagram(void *unused, struct udp_pcb *socket, struct pbuf *packet, const ip_addr_t *from, u16_t port) {
    consume(packet);
}

int main(void) {
    static char text[512];
    fill_with_text(text, sizeof text);
    ip4_addr_t address, mask;
    IP4_ADDR(&address, 192, 0, 2, 1);
    IP4_ADDR(&mask, 255, 255, 255, 0);
    lwip_init();
    netif_add(&interface, &address, &mask, &address, NULL, start_interface, ip4_input);
    netif_set_up(&interface);
    netif_set_link_up(&interface);

    struct tcp_pcb *server = tcp_new(), *client = tcp_new();
    REQUIRE(tcp_bind(server, &address, PORT) == ERR_OK);
    tcp_accept(tcp_listen(server), on_connection);
    tcp_nagle_disable(client);
    REQUIRE(tcp_connect(client, &address, PORT, NULL) == ERR_OK);
    struct udp_pcb *socket = udp_new();
    REQUIRE(udp_bind(socket, &address, PORT) == ERR_OK);
    udp_recv(socket, on_datagram, NULL);

    for (int turn = 0; turn < 1000; turn++) {
        deliver();
        if (tcp_write(client, text, 1 + draw() % 256, 0) == ERR_OK)
            tcp_output(client);
        struct pbuf *datagram = pbuf_alloc(PBUF_TRANSPORT, 1 + draw() % 128, PBUF_RAM);
        REQUIRE(datagram && pbuf_take(datagram, text, datagram->tot_len) == ERR_OK);
        REQUIRE(udp_sendto(socket, datagram, &address, PORT) == ERR_OK);
        pbuf_free(datagram);
    }
    REQUIRE(received_bytes > 150000);
    printf("%u frames, %lu bytes, %08lx\n", sent_frames, (unsigned long)received_bytes, (unsigned long)sum);
    return 0;
}
