// Sizes: 67108864 10000019
#ifndef SIZE
#define SIZE 67108864
#endif

__global__ void relu(const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = fmaxf(x[i], 0.0f);
}

void run(float *x, float *y, float *) {
  int n = SIZE;
  int threads = 256;
  int blocks = (n + threads - 1) / threads;
  relu<<<blocks, threads>>>(x, y, n);
}
