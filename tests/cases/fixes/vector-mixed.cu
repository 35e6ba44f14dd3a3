// Sizes: 33554432 10000019
#ifndef SIZE
#define SIZE 33554432
#endif

// Two arrays are read at other indices, and stay as they are.
__global__ void normalise(const float* in, const float* stats, float* out, int n, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    int row = i / width, col = i % width;
    out[i] = (in[i] - stats[row]) * stats[col + 1];
  }
}

void run(float* in, float* stats, float* out) {
  normalise<<<(SIZE + 255) / 256, 256>>>(in, stats, out, SIZE, 768);
}
