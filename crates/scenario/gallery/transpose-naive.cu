// Reads rows, but writes columns.
__global__ void transpose(const float *in,
                          float *out, int n) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  if (x < n && y < n)
    out[x * n + y] = in[y * n + x];
}

void run(float *in, float *out) {
  int n = 4096;
  dim3 grid(n / 32, n / 8), block(32, 8);
  transpose<<<grid, block>>>(in, out, n);
}
