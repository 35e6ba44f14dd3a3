__global__ void probe(const int4 *g) {
  __shared__ int4 s[32];
  s[threadIdx.x] = g[threadIdx.x];
}
