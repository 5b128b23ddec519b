// Diagnostics must be the same on every host too.

#define TWICE(x) ((x) + (x))
#warning "grüße, 世界"

struct point { int x, y; };
char too_large[0x7fffffffffffffff][4];
int narrow = 0x123456789;

int mistakes(struct point *point) {
	/* é */ int unused, *pointer = 1.5;
    return TWICE(point->z) + undeclared(;
}
