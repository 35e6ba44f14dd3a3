__global__ void copy(const float *src, float *dst, int stride) {
  int i = (blockIdx.x * blockDim.x + threadIdx.x) * stride;
  dst[i] = src[i];
}

void host(float *src, float *dst) { copy<<<65536, 256>>>(src, dst, 2); }
