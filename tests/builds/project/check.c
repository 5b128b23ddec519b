// The test of the Meson project.
int scaled(int value);

int main(void) {
    return scaled(14) != 42;
}
