// Each value is fetched once for the block,
// and then read 16 times from a tile.
__global__ void matmul(const float *a,
    const float *b, float *c, int n) {
  __shared__ float as[16][16], bs[16][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  int col = blockIdx.x * 16 + tx;
  int row = blockIdx.y * 16 + ty;
  float sum = 0;
  for (int t = 0; t < n; t += 16) {
    as[ty][tx] = a[row * n + t + tx];
    bs[ty][tx] = b[(t + ty) * n + col];
    __syncthreads();
    for (int k = 0; k < 16; k++)
      sum += as[ty][k] * bs[k][tx];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

void run(float *a, float *b, float *c) {
  int n = 512;
  dim3 grid(n / 16, n / 16), block(16, 16);
  matmul<<<grid, block>>>(a, b, c, n);
}
