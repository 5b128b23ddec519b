int scaled(int value) {
    return 3 * value;
}
