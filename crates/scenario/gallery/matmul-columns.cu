// threadIdx.x picks the column.
__global__ void matmul(const float *a,
    const float *b, float *c, int n) {
  int col = blockIdx.x * 32 + threadIdx.x;
  int row = blockIdx.y * 8 + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}

void run(float *a, float *b, float *c) {
  int n = 512;
  dim3 grid(n / 32, n / 8), block(32, 8);
  matmul<<<grid, block>>>(a, b, c, n);
}
