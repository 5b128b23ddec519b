// Copies the data from where our linker scripts say that it is.

#define DATA_IMAGE __data_load

        .globl __do_copy_data
#include "copy_data.h"
