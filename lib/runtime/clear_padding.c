// __builtin_clear_padding: masks each element of an array.

#include <stddef.h>

void __clear_padding(unsigned char *array, size_t size, const unsigned char *mask, size_t element_size) {
    for (unsigned char *end = array + size; array < end; array += element_size)
        for (size_t i = 0; i < element_size; i++)
            array[i] &= mask[i];
}
