// Sizes: 8192 1001
#ifndef SIZE
#define SIZE 8192
#endif

__global__ void add_bias(float* m, const float* bias, int rows, int cols) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int r = id % rows;
  int c = id / rows;
  if (c < cols && r < rows) m[r * cols + c] += bias[c];
}

void run(float* m, float* bias, float*) {
  int rows = SIZE / 2, cols = SIZE;
  add_bias<<<(rows * cols + 255) / 256, 256>>>(m, bias, rows, cols);
}
