// Sizes: 8192 8191 1001
#ifndef SIZE
#define SIZE 8192
#endif

__global__ void blur(const float* src, float* dst, int rows, int cols) {
  int i = blockIdx.x * 32 + threadIdx.x;
  int j = blockIdx.y * 8 + threadIdx.y;
  if (i < 1 || j < 1 || i >= rows - 1 || j >= cols - 1) return;
  int c = i * cols + j;
  dst[c] = 0.25f * (src[c - 1] + src[c + 1] + src[c - cols] + src[c + cols]);
}

void run(float* src, float* dst, float*) {
  int rows = SIZE / 2, cols = SIZE;
  blur<<<dim3((rows + 31) / 32, (cols + 7) / 8), dim3(32, 8)>>>(src, dst, rows, cols);
}
