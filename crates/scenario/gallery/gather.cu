// The cost depends on what index holds.
__global__ void gather(const float *in,
    const int *index, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[index[i]];
}

void run(float *in, int *index, float *out) {
  gather<<<32768, 512>>>(in, index, out);
}
