__global__ void rmsnorm(const float *x, const float *w, float *y, int rows, int d) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float ss = 0.f;
  for (int j = 0; j < d; j++) ss += x[r * d + j] * x[r * d + j];
  float s = rsqrtf(ss / d + 1e-6f);
  for (int j = 0; j < d; j++) y[r * d + j] = x[r * d + j] * s * w[j];
}
void run(float *x, float *w, float *y) {
  int rows = 16384, d = 1024;
  rmsnorm<<<rows / 256, 256>>>(x, w, y, rows, d);
}
