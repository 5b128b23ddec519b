// The calendar, zone rules and strftime.
#include "support.h"
#include <stdlib.h>
#include <time.h>

#if CLOCKS_PER_SEC != 1000000
#error "vendors' code compares it in the preprocessor"
#endif

static const char *local(time_t time, const char *format) {
    static char text[100];
    CHECK(strftime(text, sizeof text, format, localtime(&time)) > 0);
    return text;
}

static void use_zone(const char *rule) {
    setenv("TZ", rule, 1);
    tzset();
}

static void check_reading(void) {
    static const char *const formats[] = {"%c", "%F %T", "%A %e %B %C%y %r", "%Y%j%H%M%S", "%s", "%Y%m%d%n%R:%S %%",
                                          "%a, %d %b %Y %T %Z", "%Y %U %w %l:%M:%S %P", "%Y %W %a %T", "%G %g %V %F %T"};
    char text[64];
    for (int round = 0; round < 300; round++) {
        time_t time = random_bits() >> 29;
        struct tm date = *gmtime(&time), read = {0};
        const char *format = formats[round % COUNT(formats)];
        size_t length = strftime(text, sizeof text, format, &date);
        CHECK(strptime(text, format, &read) == text + length);
        CHECK(read.tm_wday == date.tm_wday && read.tm_yday == date.tm_yday && timegm(&read) == time);
    }
    struct tm date = {.tm_min = 7};
    CHECK_TEXT(strptime("12 am  sept", "%I %p %b", &date), "t");
    CHECK(date.tm_hour == 0 && date.tm_min == 7 && date.tm_mon == 8);
    CHECK(strptime("68", "%y", &date) && date.tm_year == 168 && strptime("69", "%y", &date) && date.tm_year == 69);
    CHECK(strptime("-03:30", "%z", &date) && date.tm_gmtoff == -12600);
    CHECK(!strptime("24", "%H", &date) && !strptime("", "%d", &date) && !strptime("1", "%", &date));
    CHECK(!strptime("1-2", "%d/%m", &date) && !strptime("99999999999999999999", "%s", &date));
}

int main(void) {
    use_zone("UTC0");
    check_reading();
    CHECK_TEXT(local(951782400, "%c|%j|%D|%U %W|%I%p"), "Tue Feb 29 00:00:00 2000|060|02/29/00|09 09|12AM");
    CHECK_TEXT(local(951782400, "%^a %^10B|%6Y %4j %_4m %-m %03e|%012F|%^c"),
               "TUE   FEBRUARY|002000 0060    2 2 029|002000-02-29|TUE FEB 29 00:00:00 2000");
    CHECK(strftime((char[8]){0}, 8, "%9Y", gmtime(&(time_t){0})) == 0);
    CHECK_TEXT(local(-1, "%F %T %A %B"), "1969-12-31 23:59:59 Wednesday December");
    CHECK_TEXT(local(1609459200, "%G-W%V-%u %g"), "2020-W53-5 20");
    CHECK_TEXT(asctime(gmtime(&(time_t){4107542400})), "Mon Mar  1 00:00:00 2100\n");
    for (int round = 0; round < 10000; round++) {
        time_t time = (long long)random_bits() >> 24;
        struct tm date = *gmtime(&time);
        CHECK(date.tm_mday >= 1 && date.tm_mday <= 31 && date.tm_mon < 12 && timegm(&date) == time);
    }

    use_zone("CET-1CEST,M3.5.0,M10.5.0/3");
    CHECK_TEXT(local(1616893199, "%T %z %Z"), "01:59:59 +0100 CET");
    CHECK_TEXT(local(1616893200, "%T %z %Z"), "03:00:00 +0200 CEST");
    struct tm date = {.tm_year = 120, .tm_mon = 18, .tm_mday = 0, .tm_hour = 12, .tm_isdst = -1};
    CHECK(mktime(&date) == 1625047200 && date.tm_mon == 5 && date.tm_mday == 30 && date.tm_isdst == 1);
    date.tm_isdst = 0;
    CHECK(mktime(&date) == 1625050800 && date.tm_hour == 13);

    use_zone("AEST-10AEDT,M10.1.0,M4.1.0/3");
    CHECK_TEXT(local(1609459200, "%R %Z"), "11:00 AEDT");
#ifdef __linux__
    CHECK(timezone == -36000 && daylight && strcmp(tzname[0], "AEST") == 0 && strcmp(tzname[1], "AEDT") == 0);
    use_zone("EST5");
    CHECK(timezone == 18000 && !daylight && strcmp(tzname[0], "EST") == 0);
#endif
    CHECK(time(NULL) > 1600000000 && clock() >= 0);
}
