// Sizes: 6144 1536
#ifndef SIZE
#define SIZE 6144
#endif

// The tile takes all 48 KB, so it cannot be padded.
__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float tile[96][128];
  int top = blockIdx.y * 96, left = blockIdx.x * 128;
  for (int r = threadIdx.y; r < 96; r += 16)
    for (int c = threadIdx.x; c < 128; c += 32) tile[r][c] = in[(top + r) * n + left + c];
  __syncthreads();
  for (int c = threadIdx.y; c < 128; c += 16)
    for (int r = threadIdx.x; r < 96; r += 32) out[(left + c) * n + top + r] = tile[r][c];
}

void run(float* in, float* out, float*) {
  int n = SIZE;
  transpose<<<dim3(n / 128, n / 96), dim3(32, 16)>>>(in, out, n);
}
