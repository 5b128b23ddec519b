// The texts of the "C" locale.

#include "date_names.h"
#include <langinfo.h>
#include <string.h>

// Each short name has a place of its own, so that a program may hold them all.
static const char *shortened(nl_item item, const char *name) {
    static char short_names[MON_1 - ABDAY_1][4];
    return memcpy(short_names[item - ABDAY_1], name, 3);
}

static const char *text_of(nl_item item) {
    switch (item) {
    case CODESET: return "UTF-8";
    case RADIXCHAR: return ".";
    case ABDAY_1 ... ABDAY_7: return shortened(item, weekdays[item - ABDAY_1]);
    case DAY_1 ... DAY_7: return weekdays[item - DAY_1];
    case ABMON_1 ... ABMON_12: return shortened(item, months[item - ABMON_1]);
    case MON_1 ... MON_12: return months[item - MON_1];
    case AM_STR: return "AM";
    case PM_STR: return "PM";
    case D_T_FMT ... T_FMT_AMPM: return expansion_of("cxXr"[item - D_T_FMT]);
    case YESEXPR: return "^[yY]";
    case NOEXPR: return "^[nN]";
    default: return "";
    }
}

char *nl_langinfo(nl_item item) {
    return (char *)text_of(item);
}
