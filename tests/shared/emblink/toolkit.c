// Stands in for EmbLinkOS's libembk.so. Like that, it has no C library and takes the program's.

int snprintf(char *, unsigned long, const char *, ...);
void *malloc(unsigned long);
int from_program(void);
__attribute__((weak)) int optional(void);

int frames = 40, zeroed[3];
const char *theme = "dark";

int next_frame(void) {
    zeroed[2]++;
    return ++frames;
}

// The program itself prints no floating point.
char *label(double value) {
    char *text = malloc(32);
    snprintf(text, 32, "%s %.2f %d", theme, value, optional ? 0 : from_program());
    return text;
}
