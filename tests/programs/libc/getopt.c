// Command-line options: clusters, long names and their beginnings, and operands among them.
#include "support.h"
#include <getopt.h>
#include <stdio.h>

int main(void) {
    char *words[] = {"program", "operand", "-ab", "x", "--lev=3", "-q", "--", "-a", NULL};
    const struct option long_options[] = {{"level", required_argument, NULL, 'l'}, {0}};
    char seen[20] = "";
    for (int option; (option = getopt_long(8, words, ":ab:", long_options, NULL)) != -1;)
        sprintf(seen + strlen(seen), "%c%s ", option, optarg ? optarg : "");
    CHECK_TEXT(seen, "a bx l3 ? ");
    CHECK(optind == 6 && strcmp(words[6], "operand") == 0 && strcmp(words[7], "-a") == 0);

    char *in_order[] = {"program", "x", "--col", "-a", "y", "-all", "-ab", NULL};
    const struct option synonyms[] = {{"color", 0, NULL, 'c'}, {"colour", 0, NULL, 'c'}, {"all", 0, NULL, 'l'}, {0}};
    optind = 0;
    CHECK(getopt_long(7, in_order, "-ab", synonyms, NULL) == 1 && optarg == in_order[1]);
    CHECK(getopt_long(7, in_order, "-ab", synonyms, NULL) == 'c');
    for (const char *expected = "a\1lab"; *expected; expected++)
        CHECK(getopt_long_only(7, in_order, "-ab", synonyms, NULL) == *expected);
}
