// Each thread copies 16 floats in a row, as it
// would on a CPU.
__global__ void copy(const float *in,
                     float *out, int each) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < each; k++)
    out[t * each + k] = in[t * each + k];
}

void run(float *in, float *out) {
  copy<<<4096, 256>>>(in, out, 16);
}
