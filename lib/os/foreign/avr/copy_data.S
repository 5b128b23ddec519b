// Copies the data from where GNU's linker scripts say that it is.

#define DATA_IMAGE __data_load_start

        .globl __do_copy_data
#include "copy_data.h"
