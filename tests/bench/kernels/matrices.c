// Loops over arrays of two dimensions: products, a stencil, shortest paths and an edit distance.
#include "../workloads/workload.h"

enum { N = 20, WIDTH = 64, HEIGHT = 48 };
static uint32_t first[N][N], second[N][N], product[N][N];
static uint8_t image[HEIGHT * WIDTH], blurred[HEIGHT * WIDTH];
static int distances[N][N];

KERNEL void multiply_fixed(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            product[i][j] = 0;
            for (int k = 0; k < N; k++)
                product[i][j] += first[i][k] * second[k][j];
        }
}

KERNEL void multiply(unsigned n, uint32_t *restrict out, const uint32_t *left, const uint32_t *right) {
    for (unsigned i = 0; i < n; i++)
        for (unsigned j = 0; j < n; j++)
            for (unsigned k = 0; k < n; k++)
                out[i * n + j] += left[i * n + k] * right[k * n + j];
}

KERNEL void blur(uint8_t *out, const uint8_t *in, int width, int height) {
    static const int weights[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};
    for (int y = 1; y < height - 1; y++)
        for (int x = 1; x < width - 1; x++) {
            int sum = 0;
            for (int dy = -1; dy <= 1; dy++)
                for (int dx = -1; dx <= 1; dx++)
                    sum += weights[dy + 1][dx + 1] * in[(y + dy) * width + x + dx];
            out[y * width + x] = sum / 16;
        }
}

KERNEL void shorten_paths(int n) {
    for (int k = 0; k < n; k++)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                if (distances[i][k] + distances[k][j] < distances[i][j])
                    distances[i][j] = distances[i][k] + distances[k][j];
}

#define LEAST(a, b) ((a) < (b) ? (a) : (b))

KERNEL int edit_distance(const uint8_t *from, int m, const uint8_t *to, int n) {
    static int cost[WIDTH + 1][WIDTH + 1];
    for (int i = 0; i <= m; i++)
        cost[i][0] = i;
    for (int j = 0; j <= n; j++)
        cost[0][j] = j;
    for (int i = 1; i <= m; i++)
        for (int j = 1; j <= n; j++)
            cost[i][j] = LEAST(LEAST(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + (from[i - 1] != to[j - 1]));
    return cost[m][n];
}

int main(void) {
    fill_with_noise(first, sizeof first), fill_with_noise(second, sizeof second), fill_with_text(image, sizeof image);
    for (int i = 0; i < N * N; i++)
        distances[i / N][i % N] = draw() % 1000;
    for (int turn = 0; turn < 6; turn++) {
        multiply_fixed();
        multiply(N - turn % 2, *first, *second, *product);
        if (turn < 2)
            blur(blurred, image, WIDTH - turn, HEIGHT - turn);
        shorten_paths(N - turn % 2);
        printf("%d\n", edit_distance(image, WIDTH - turn, image + 100 * turn, WIDTH - turn / 2));
    }
    report("product", first, sizeof first), report("image", blurred, sizeof blurred);
    report("distances", distances, sizeof distances);
    return 0;
}
