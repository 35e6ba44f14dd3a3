__global__ void matmul(const float *a, const float *b, float *c, int n) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}

void host(float *a, float *b, float *c) { matmul<<<dim3(16, 16), dim3(16, 16)>>>(a, b, c, 256); }
