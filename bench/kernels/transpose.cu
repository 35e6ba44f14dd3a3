__global__ void transpose(const float *in, float *out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n) out[x * n + y] = in[y * n + x];
}

void host(float *in, float *out) { transpose<<<dim3(128, 512), dim3(32, 8)>>>(in, out, 4096); }
