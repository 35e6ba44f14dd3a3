// Sizes: 8192 1001
#ifndef SIZE
#define SIZE 8192
#endif

__global__ void add(const float* a, const float* b, float* c, int nx, int ny) {
  int ix = threadIdx.x + blockIdx.x * blockDim.x;
  int iy = threadIdx.y + blockIdx.y * blockDim.y;
  if (ix < nx && iy < ny) c[iy * nx + ix] = a[iy * nx + ix] + b[iy * nx + ix];
}

void run(float* a, float* b, float* c) {
  int nx = SIZE, ny = SIZE / 2;
  dim3 block(4, 4);
  dim3 grid((nx + block.x - 1) / block.x, (ny + block.y - 1) / block.y);
  if (grid.y > 65535) return;
  add<<<grid, block>>>(a, b, c, nx, ny);
}
