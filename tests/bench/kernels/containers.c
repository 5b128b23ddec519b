// Sorting, searching, a hash table, a ring buffer and a compressor that copies from earlier text.
#include "../workloads/workload.h"

enum { COUNT = 1000 };
static int numbers[COUNT];

KERNEL void insertion_sort(int *array, int count) {
    for (int i = 1; i < count; i++) {
        int key = array[i], j = i - 1;
        for (; j >= 0 && array[j] > key; j--)
            array[j + 1] = array[j];
        array[j + 1] = key;
    }
}

static void swap(int *a, int *b) {
    int old = *a;
    *a = *b, *b = old;
}

KERNEL void quick_sort(int *array, int low, int high) {
    if (low >= high)
        return;
    int pivot = array[high], border = low;
    for (int i = low; i < high; i++)
        if (array[i] < pivot)
            swap(&array[i], &array[border++]);
    swap(&array[border], &array[high]);
    quick_sort(array, low, border - 1);
    quick_sort(array, border + 1, high);
}

KERNEL int search(const int *array, int count, int key) {
    for (int low = 0, high = count - 1; low <= high;) {
        int middle = low + (high - low) / 2;
        if (array[middle] == key)
            return middle;
        if (array[middle] < key)
            low = middle + 1;
        else
            high = middle - 1;
    }
    return -1;
}

static struct entry { const char *name; size_t length; unsigned count; struct entry *next; } entries[COUNT], *buckets[61];
static unsigned entry_count;

KERNEL void count_words(const char *text, size_t size) {
    for (size_t start = 0, end; start < size; start = end + 1) {
        unsigned hash = 5381;
        for (end = start; end < size && text[end] > ' '; end++)
            hash = hash * 33 + text[end];
        struct entry *entry = buckets[hash % 61];
        for (; entry; entry = entry->next) {
            size_t same = 0;
            while (entry->length == end - start && same < entry->length && entry->name[same] == text[start + same])
                same++;
            if (same == end - start)
                break;
        }
        if (!entry) {
            entry = &entries[entry_count++];
            *entry = (struct entry){text + start, end - start, 0, buckets[hash % 61]};
            buckets[hash % 61] = entry;
        }
        entry->count++;
    }
}

static struct { uint8_t bytes[128]; uint16_t head, tail; unsigned dropped; } ring;

KERNEL void put_bytes(const char *bytes, int count) {
    for (int i = 0; i < count; i++) {
        uint16_t next = (ring.head + 1) % sizeof ring.bytes;
        if (next == ring.tail)
            ring.dropped++, ring.tail = (ring.tail + 50) % sizeof ring.bytes;
        ring.bytes[ring.head] = bytes[i];
        ring.head = next;
    }
}

KERNEL size_t compress(uint8_t *out, const uint8_t *in, size_t size) {
    static uint16_t newest[1024];
    size_t written = 0;
    for (size_t at = 0; at + 4 < size;) {
        uint32_t word;
        memcpy(&word, in + at, sizeof word);
        size_t slot = word * 2654435761u >> 22, earlier = newest[slot], length = 0;
        newest[slot] = at;
        while (earlier < at && at + length < size && length < 127 && in[earlier + length] == in[at + length])
            length++;
        if (length < 4) {
            out[written++] = in[at++];
            continue;
        }
        out[written++] = 128 | length, out[written++] = at - earlier, out[written++] = (at - earlier) >> 8;
        at += length;
    }
    return written;
}

int main(void) {
    static char text[3000];
    static uint8_t packed[sizeof text];
    fill_with_text(text, sizeof text);
    unsigned sum = 0;
    for (int turn = 0; turn < 4; turn++) {
        for (int i = 0; i < COUNT; i++)
            numbers[i] = draw() & 4095;
        insertion_sort(numbers, 200 + turn);
        quick_sort(numbers, 0, COUNT - 1);
        for (int key = 0; key < 500; key++)
            sum += search(numbers, COUNT - turn, key * 8);
        count_words(text, sizeof text - turn);
        put_bytes(text, sizeof text - turn);
        sum += compress(packed, (uint8_t *)text, sizeof text - turn);
    }
    printf("%u %u %u %u\n", sum, entry_count, entries[0].count, ring.dropped);
    report("packed", packed, 500);
    return 0;
}
