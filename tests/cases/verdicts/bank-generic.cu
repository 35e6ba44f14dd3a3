#define PAD 1
__global__ void flip(const float *src, float *dst) {
  __shared__ float t[16][32 + PAD];
  int id = threadIdx.y * 32 + threadIdx.x;
  t[threadIdx.y][threadIdx.x] = src[id];
  __syncthreads();
  dst[id] = t[id % 16][id / 16];
}
void go(float *s, float *d) { flip<<<1, dim3(32, 16)>>>(s, d); }
