// Sizes: 16777216 1000003
#ifndef SIZE
#define SIZE 16777216
#endif

__global__ void add(int n, const float* x, float* y) {
  int stride = blockDim.x * gridDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) y[i] = x[i] + y[i];
}

void run(float* x, float* y, float*) { add<<<16, 256>>>(SIZE, x, y); }
