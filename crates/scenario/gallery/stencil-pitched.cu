// Each row is padded to 4096 floats.
__global__ void smooth(const float *u, float *v,
                       int n, int pitch) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  if (x < 1 || x > n - 2) return;
  if (y < 1 || y > n - 2) return;
  int i = y * pitch + x;
  float across = u[i - 1] + u[i + 1];
  float down = u[i - pitch] + u[i + pitch];
  v[i] = (across + down) / 4;
}

void run(float *u, float *v) {
  dim3 grid(128, 512), block(32, 8);
  smooth<<<grid, block>>>(u, v, 4090, 4096);
}
