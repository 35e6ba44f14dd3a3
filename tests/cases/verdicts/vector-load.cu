__global__ void quad(const float *v, float *out) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  out[t] = v[4 * t] + v[4 * t + 1] + v[4 * t + 2] + v[4 * t + 3];
}
void go(float *a, float *b) { quad<<<4, 256>>>(a, b); }
