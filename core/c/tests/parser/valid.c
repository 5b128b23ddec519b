typedef unsigned char byte;
typedef unsigned long size;

enum state { IDLE, SENDING = 4, WAITING, FAILED };

struct ring {
    byte data[64];
    size head, tail;
    unsigned is_full : 1;
};

typedef struct port {
    volatile unsigned *control;
    struct ring queue;
    enum state state;
    int (*notify)(struct port *port, int event);
} port;

extern int report(const char *format, ...);
static const short rates[] = {12, 96, [4] = 1152};
static port console = {.state = IDLE, .queue = {{0}, 0, 0, 0}};

static int push(struct ring *ring, byte value)
{
    size next = (ring->head + 1) % sizeof ring->data;
    if (next == ring->tail) {
        ring->is_full = 1;
        return -1;
    }
    ring->data[ring->head] = value;
    ring->head = next;
    return 0;
}

size send(port *to, const void *bytes, size count) {
    const byte *source = (const byte *)bytes;
    size sent = 0;
    for (size index = 0; index < count; index++) {
        if (push(&to->queue, source[index]) != 0)
            goto stalled;
        else
            sent++;
    }
    return sent;
stalled:
    report("stalled", sent);
    return sent;
}

void poll(int event) {
    int tries = 3;
    switch (console.state) {
    case IDLE:
        *console.control |= rates[event & 3] << 8;
        break;
    case SENDING:
        while (console.queue.tail != console.queue.head && tries > 0) {
            tries -= console.notify ? console.notify(&console, event) : 1;
        }
        break;
    default:
        do {
            send(&console, "again", 5);
        } while (--tries);
    }
}

int main(void) {
    poll(WAITING);
    return console.state == FAILED;
}
