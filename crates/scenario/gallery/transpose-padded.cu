// One more column sends each row of the tile
// to a different bank.
__global__ void transpose(const float *in,
                          float *out, int n) {
  __shared__ float tile[32][32 + 1];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * 32, y = blockIdx.y * 32;
  for (int j = ty; j < 32; j += 8)
    tile[j][tx] = in[(y + j) * n + x + tx];
  __syncthreads();
  for (int j = ty; j < 32; j += 8)
    out[(x + j) * n + y + tx] = tile[tx][j];
}

void run(float *in, float *out) {
  int n = 4096;
  dim3 grid(n / 32, n / 32), block(32, 8);
  transpose<<<grid, block>>>(in, out, n);
}
