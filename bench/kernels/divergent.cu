__global__ void divergent(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < i % 29; k++) {
    if ((i + k) % 3 != 0) sum += in[k * n + i];
  }
  out[i] = sum;
}

void host(float *in, float *out) { divergent<<<4096, 256>>>(in, out, 1048576); }
