// Loops over floats. The numbers are small and whole, so that fusing a product with a sum changes no result.
#include "../workloads/workload.h"

enum { N = 16, SAMPLES = 256 };
static float left[N * N], right[N * N], product[N * N], samples[SAMPLES], taps[N], filtered[SAMPLES];

KERNEL float dot(const float *a, const float *b, int count) {
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

KERNEL void convolve(float *out, const float *in, size_t count, const float *weights, size_t length) {
    for (size_t i = length; i < count; i++) {
        float sum = 0;
        for (size_t k = 0; k < length; k++)
            sum += weights[k] * in[i - k];
        out[i] = sum;
    }
}

KERNEL void multiply(float *out, const float *a, const float *b, int n) {
    for (int row = 0; row < n; row++)
        for (int column = 0; column < n; column++) {
            float sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[row * n + k] * b[k * n + column];
            out[row * n + column] = sum;
        }
}

KERNEL void scale_and_limit(float *values, int count, float gain, float limit) {
    while (count--) {
        float value = *values * gain - 1;
        *values++ = value > limit ? limit : value < -limit ? -limit : value;
    }
}

KERNEL int find_peak(const float *values, int count) {
    int peak = 0;
    for (int i = 1; i < count; i++)
        if (values[i] > values[peak])
            peak = i;
    return peak;
}

int main(void) {
    for (int i = 0; i < N * N; i++)
        left[i] = draw() % 16, right[i] = draw() % 16, samples[i] = (int)(draw() % 64) - 32, taps[i % N] = draw() % 4;
    long sum = 0;
    for (int turn = 0; turn < 8; turn++) {
        multiply(product, left, right, N - turn % 2);
        convolve(filtered, samples, SAMPLES - turn, taps, N - turn % 2);
        for (int pass = 0; pass < 4; pass++) {
            scale_and_limit(filtered, SAMPLES - pass, 2, 900);
            sum += find_peak(filtered, SAMPLES - pass) + (long)dot(filtered, right, SAMPLES - turn);
        }
    }
    printf("%ld\n", sum);
    report("product", product, sizeof product);
    return 0;
}
