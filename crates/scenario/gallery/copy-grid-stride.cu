// The threads move along the array together.
__global__ void copy(const float *in,
                     float *out, int n) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;
  for (int i = t; i < n; i += threads)
    out[i] = in[i];
}

void run(float *in, float *out) {
  copy<<<4096, 256>>>(in, out, 1 << 24);
}
