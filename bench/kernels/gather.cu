__global__ void gather(const float *in, const int *index, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[index[i]];
}

void host(float *in, int *index, float *out) { gather<<<32768, 256>>>(in, index, out); }
