int scaled(int value);

int main(void) {
    return scaled(14) != 42;
}
