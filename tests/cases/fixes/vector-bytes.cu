// Sizes: 134217728 10000019
#ifndef SIZE
#define SIZE 134217728
#endif

__global__ void brighten(const unsigned char* src, unsigned char* dst, int count, int amount) {
    int p = threadIdx.x + blockDim.x * blockIdx.x;
    if (p >= count) return;
    int value = src[p] + amount;
    dst[p] = min(value, 255);
}

void run(unsigned char* src, unsigned char* dst, float*) {
    brighten<<<(SIZE + 255) / 256, 256>>>(src, dst, SIZE, 40);
}
