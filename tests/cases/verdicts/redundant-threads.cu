__global__ void totals(const float *m, float *sum, int n) {
  int r = blockIdx.y * blockDim.y + threadIdx.y;
  float s = 0;
  for (int c = 0; c < n; c++) s += m[r * n + c];
  sum[r] = s;
}
void go(float *a, float *b) { totals<<<dim3(8, 8), dim3(32, 32)>>>(a, b, 256); }
