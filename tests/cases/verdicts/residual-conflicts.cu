__global__ void relay(const float4 *in, float4 *out) {
  __shared__ float4 s[128];
  int t = blockIdx.x * 128 + threadIdx.x;
  s[threadIdx.x] = in[t];
  __syncthreads();
  out[t] = s[threadIdx.x];
}
void go(float4 *a, float4 *b) { relay<<<16384, 128>>>(a, b); }
