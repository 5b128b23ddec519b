// Parses, prints, searches and patches JSON documents, good and bad, for two builds of cJSON to answer alike.
#include <stdio.h>
#include <stdlib.h>

#include "cJSON.h"
#include "cJSON_Utils.h"

static void show(const char *title, const cJSON *value) {
    char *text = cJSON_PrintUnformatted(value);
    printf("%s: %s\n", title, text ? text : "nothing");
    free(text);
}

static void parse_samples(void) {
    static const char *const samples[] = {
        "[0, -0.0, 1e3, 0.1, 2147483648, -1.5E-7, 1.7976931348623157e308, 5e-324, 0.30000000000000004]",
        "\"tab\\t quote\\\" \\u00e9 \\ud83d\\ude00 \\u0001\"",
        " { \"a\" : [ true, false, null, {} , [[]] ] } ",
        "[1, 2,]",
        "{\"key\" 1}",
        "\"\\ud83d alone\"",
    };
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        cJSON *value = cJSON_Parse(samples[i]);
        if (value)
            show("parsed", value);
        else
            printf("refused at byte %td\n", cJSON_GetErrorPtr() - samples[i]);
        cJSON_Delete(value);
    }
}

static unsigned draw(unsigned limit) {
    static unsigned state = 1;
    state = state * 1664525 + 1013904223;
    return (state >> 8) % limit;
}

static cJSON *random_value(int depth) {
    if (depth == 0) {
        double numerator = draw(2000000) - 1e6;
        return draw(4) ? cJSON_CreateNumber(numerator / (draw(64) + 1)) : cJSON_CreateString("leaf");
    }
    cJSON *container = draw(3) ? cJSON_CreateObject() : cJSON_CreateArray();
    for (char key[] = "e"; key[0] >= 'a'; key[0] -= 1 + draw(2)) {
        cJSON *item = random_value(draw(depth));
        if (cJSON_IsArray(container))
            cJSON_AddItemToArray(container, item);
        else
            cJSON_AddItemToObject(container, key, item);
    }
    return container;
}

int main(void) {
    parse_samples();
    for (int turn = 0; turn < 40; turn++) {
        cJSON *from = random_value(4), *to = random_value(4);
        char *pretty = cJSON_Print(from);
        cJSON *copy = cJSON_Parse(pretty);
        printf("%s\nreads back: %d\n", pretty, cJSON_Compare(from, copy, 1));
        show("at /e/e", cJSONUtils_GetPointer(from, "/e/e"));
        cJSON *patches = cJSONUtils_GeneratePatches(from, to);
        show("patches", patches);
        int status = cJSONUtils_ApplyPatches(copy, patches);
        printf("status %d, equal %d\n", status, cJSON_Compare(copy, to, 1));
        free(pretty);
        cJSON_Delete(from);
        cJSON_Delete(to);
        cJSON_Delete(copy);
        cJSON_Delete(patches);
    }
    return 0;
}
