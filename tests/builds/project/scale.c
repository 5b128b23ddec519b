// The library of both projects.
int scaled(int value) {
    return 3 * value;
}
