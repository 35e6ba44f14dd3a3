// Sizes: 33554432 10000019
#ifndef SIZE
#define SIZE 33554432
#endif

__global__ void saxpy(int n, float a, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

void run(float* x, float* y, float*) {
  int n = SIZE;
  const int blockSize = 16;
  saxpy<<<(n + blockSize - 1) / blockSize, blockSize>>>(n, 2.0f, x, y);
}
