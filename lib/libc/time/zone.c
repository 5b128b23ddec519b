// The local zone where there is no zone database: the rule in TZ, or else universal time.

#include "calendar.h"
#include <stdlib.h>

struct zone_state __zone_at(time_t time) {
    return __zone_by_rule(getenv("TZ"), time);
}
