// Busy threads move further apart each time.
__global__ void reduce(const int *in, int *out) {
  __shared__ int part[256];
  int t = threadIdx.x;
  part[t] = in[blockIdx.x * 256 + t];
  __syncthreads();
  for (int s = 1; s < 256; s *= 2) {
    int i = 2 * s * t;
    if (i < 256) part[i] += part[i + s];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = part[0];
}

void run(int *in, int *out) {
  reduce<<<32768, 256>>>(in, out);
}
