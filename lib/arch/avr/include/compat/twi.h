/* An older name. */
#include <util/twi.h>
