// Sizes: 67108864 10000019
#ifndef SIZE
#define SIZE 67108864
#endif
#define PER_THREAD 16

__global__ void scale(const float* in, float* out, int n) {
  int tid = blockIdx.x * blockDim.x + threadIdx.x;
  int base = tid * PER_THREAD;
  if (base >= n) return;
#pragma unroll
  for (int i = 0; i < PER_THREAD; i++) {
    if (base + i < n) out[base + i] = 3 * in[base + i];
  }
}

void run(float* in, float* out, float*) {
  int n = SIZE;
  scale<<<(n + 256 * PER_THREAD - 1) / (256 * PER_THREAD), 256>>>(in, out, n);
}
