// Signal processing in fixed point: two kinds of filter, a Fourier transform and a sound coder.
#include "../workloads/workload.h"

enum { SAMPLES = 256, TAPS = 32 };
static int16_t input[SAMPLES + TAPS], output[SAMPLES], taps[TAPS], sines[SAMPLES], real[SAMPLES], imaginary[SAMPLES];

static int16_t saturate(int32_t value) {
    return value > 32767 ? 32767 : value < -32768 ? -32768 : value;
}

KERNEL void convolve(int16_t *out, const int16_t *in, int count, const int16_t *weights, int length) {
    for (int i = 0; i < count; i++) {
        int32_t sum = 0;
        for (int k = 0; k < length; k++)
            sum += in[i + k] * weights[k] >> 5;
        out[i] = saturate(sum >> 10);
    }
}

struct biquad {
    int32_t b[3], a[2], x[2], y[2];
};

KERNEL void filter(struct biquad *stages, unsigned stage_count, int16_t *samples, unsigned count) {
    for (unsigned n = 0; n < count; n++) {
        int32_t value = samples[n];
        for (unsigned i = 0; i < stage_count; i++) {
            struct biquad *s = &stages[i];
            int64_t sum = (int64_t)s->b[0] * value + (int64_t)s->b[1] * s->x[0] + (int64_t)s->b[2] * s->x[1];
            sum += (int64_t)s->a[0] * s->y[0] + (int64_t)s->a[1] * s->y[1];
            s->x[1] = s->x[0], s->x[0] = value, s->y[1] = s->y[0];
            s->y[0] = value = saturate(sum >> 30);
        }
        samples[n] = value;
    }
}

KERNEL void transform(int16_t *re, int16_t *im, int size) {
    for (int half = 1, stride = size / 2; half < size; half *= 2, stride /= 2)
        for (int k = 0; k < half; k++) {
            int cosine = sines[k * stride + size / 4], sine = -sines[k * stride];
            for (int i = k; i < size; i += 2 * half) {
                int j = i + half;
                int x = (cosine * re[j] >> 15) - (sine * im[j] >> 15), y = (cosine * im[j] >> 15) + (sine * re[j] >> 15);
                re[j] = (re[i] - x) >> 1, im[j] = (im[i] - y) >> 1;
                re[i] = (re[i] + x) >> 1, im[i] = (im[i] + y) >> 1;
            }
        }
}

KERNEL void encode(const int16_t *in, uint8_t *out, int count) {
    static const int8_t adjustments[8] = {-1, -1, -1, -1, 2, 4, 6, 8};
    int predicted = 0, index = 0;
    for (int i = 0; i < count; i++) {
        int step = 7 + index * index * 4, difference = in[i] - predicted, code = 0, change = step >> 3;
        if (difference < 0)
            code = 8, difference = -difference;
        for (int bit = 4; bit; bit >>= 1, step >>= 1)
            if (difference >= step)
                code |= bit, difference -= step, change += step;
        predicted = saturate(code & 8 ? predicted - change : predicted + change);
        index += adjustments[code & 7];
        index = index < 0 ? 0 : index > 88 ? 88 : index;
        out[i / 2] = i & 1 ? out[i / 2] | code << 4 : code;
    }
}

int main(void) {
    static struct biquad stages[4];
    static uint8_t coded[SAMPLES / 2];
    fill_with_noise(input, sizeof input), fill_with_noise(taps, sizeof taps), fill_with_noise(sines, sizeof sines);
    for (int i = 0; i < 4; i++)
        fill_with_noise(stages[i].b, sizeof stages[i].b), stages[i].a[0] = draw(), stages[i].a[1] = draw();
    for (int turn = 0; turn < 16; turn++) {
        convolve(output, input, SAMPLES - turn, taps, TAPS - turn);
        filter(stages, 3 + turn % 2, output, SAMPLES - turn);
        memcpy(real, output, sizeof real);
        transform(real, imaginary, SAMPLES >> turn % 2);
        encode(real, coded, SAMPLES - turn);
    }
    report("spectrum", imaginary, sizeof imaginary);
    report("coded", coded, sizeof coded);
    return 0;
}
