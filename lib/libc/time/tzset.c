// Every conversion reads TZ afresh, and no variables describe the zone, so there is nothing to set.
#include <time.h>

void tzset(void) {}
