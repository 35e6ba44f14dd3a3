__global__ void stencil(const float *u, float *v, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == 0 || y == 0 || x >= n - 1 || y >= n - 1) return;
  int c = y * n + x;
  v[c] = 0.25f * (u[c - 1] + u[c + 1] + u[c - n] + u[c + n]) - u[c];
}

void host(float *u, float *v) { stencil<<<dim3(79, 313), dim3(32, 8)>>>(u, v, 2500); }
