// Sizes: 8192 1056
#ifndef SIZE
#define SIZE 8192
#endif
const int SIDE = 32, ROWS = 8;

// Each block already goes down a square, in a loop.
__global__ void flip(float *dst, const float *src) {
  int x = blockIdx.x * SIDE + threadIdx.x;
  int y = blockIdx.y * SIDE + threadIdx.y;
  int n = gridDim.x * SIDE;
  int from = y * n + x;
  for (int r = 0; r < SIDE; r += ROWS)
    dst[x * n + (y + r)] = src[from + r * n];
}

void run(float *src, float *dst, float *) {
  flip<<<dim3(SIZE / SIDE, SIZE / SIDE), dim3(SIDE, ROWS)>>>(dst, src);
}
