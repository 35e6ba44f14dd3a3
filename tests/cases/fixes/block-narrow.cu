// Sizes: 2048 1001
#ifndef SIZE
#define SIZE 2048
#endif

__global__ void matmul(const float* a, const float* b, float* c, int n) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n || col >= n) return;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}

void run(float* a, float* b, float* c) {
  int n = SIZE;
  dim3 threads(16, 16);
  dim3 blocks((n + threads.x - 1) / threads.x, (n + threads.y - 1) / threads.y);
  matmul<<<blocks, threads>>>(a, b, c, n);
}
