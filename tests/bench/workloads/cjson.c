// Builds, prints, parses, copies and compares documents. Numbers are few: they would measure printf and strtod.
#include "cJSON.h"
#include "workload.h"

static char words[4000];

static const char *some_text(char *text, size_t length) {
    text[length] = 0;
    return memcpy(text, words + draw() % (sizeof words - length), length);
}

static cJSON *random_value(int depth) {
    char text[64];
    if (depth == 0) {
        if (draw() % 200 == 0)
            return cJSON_CreateNumber(draw() % 1000);
        return draw() % 4 ? cJSON_CreateString(some_text(text, draw() % 60)) : cJSON_CreateBool(draw() % 2);
    }
    cJSON *container = draw() % 3 ? cJSON_CreateObject() : cJSON_CreateArray();
    for (int count = 2 + draw() % 8; count > 0; count--) {
        cJSON *item = random_value(draw() % depth);
        some_text(text, 4 + draw() % 8);
        text[3] = '0' + count;
        if (cJSON_IsArray(container))
            cJSON_AddItemToArray(container, item);
        else
            cJSON_AddItemToObject(container, text, item);
    }
    return container;
}

int main(void) {
    fill_with_text(words, sizeof words);
    for (int turn = 0; turn < 12; turn++) {
        cJSON *original = random_value(4);
        char *text = cJSON_Print(original);
        cJSON *parsed = cJSON_Parse(text), *copy = cJSON_Duplicate(parsed, 1);
        REQUIRE(cJSON_Compare(original, copy, turn % 2));
        cJSON_Minify(text);
        report("minified", text, strlen(text));
        free(text);
        cJSON_Delete(original);
        cJSON_Delete(parsed);
        cJSON_Delete(copy);
    }
    return 0;
}
