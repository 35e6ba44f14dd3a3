// Sizes: 8192 8191 1001
#ifndef SIZE
#define SIZE 8192
#endif
const int TILE_DIM = 32, BLOCK_ROWS = 8;

__global__ void transpose(float *out, const float *in, int n) {
  __shared__ float tile[TILE_DIM][TILE_DIM];
  int x = blockIdx.x * TILE_DIM + threadIdx.x, y = blockIdx.y * TILE_DIM + threadIdx.y;
  for (int j = 0; j < TILE_DIM; j += BLOCK_ROWS)
    if (x < n && y + j < n) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * n + x];
  __syncthreads();
  x = blockIdx.y * TILE_DIM + threadIdx.x;
  y = blockIdx.x * TILE_DIM + threadIdx.y;
  for (int j = 0; j < TILE_DIM; j += BLOCK_ROWS)
    if (x < n && y + j < n) out[(y + j) * n + x] = tile[threadIdx.x][threadIdx.y + j];
}

void run(float *in, float *out, float *) {
  int n = SIZE, tiles = (n + TILE_DIM - 1) / TILE_DIM;
  transpose<<<dim3(tiles, tiles), dim3(TILE_DIM, BLOCK_ROWS)>>>(out, in, n);
}
