// Sizes: 33554432 10000019
#ifndef SIZE
#define SIZE 33554432
#endif

__global__ void difference(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n - 1) out[i] = in[i + 1] - in[i];
}

void run(float* in, float* out, float*) { difference<<<(SIZE + 255) / 256, 256>>>(in, out, SIZE); }
