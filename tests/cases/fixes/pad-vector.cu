// Sizes: 1048576 100096
#ifndef SIZE
#define SIZE 1048576
#endif

// Each thread reads its own row of the tile as vectors, once for each of 16 queries.
__global__ void scores(const float* keys, const float* queries, float* out) {
  __shared__ __align__(16) float rows[128][32];
  for (int r = threadIdx.x / 32; r < 128; r += 4)
    rows[r][threadIdx.x % 32] = keys[(blockIdx.x * 128 + r) * 32 + threadIdx.x % 32];
  __syncthreads();
  float best = 0;
#pragma unroll 1
  for (int q = 0; q < 16; q++) {
    for (int k = 0; k < 16; k += 4) {
      float4 v = *(float4*)&rows[threadIdx.x][(k + 4 * q) % 32];
      best += queries[q] * (v.x + v.y + v.z + v.w);
    }
  }
  out[blockIdx.x * 128 + threadIdx.x] = best;
}

void run(float* keys, float* queries, float* out) { scores<<<SIZE / 128, 128>>>(keys, queries, out); }
