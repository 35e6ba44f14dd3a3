// Sizes: 2048 1001
#ifndef SIZE
#define SIZE 2048
#endif
#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))

__global__ void gemm(int M, int N, int K, float alpha, const float *A, const float *B, float *C) {
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < M && col < N) {
    float sum = 0;
    for (int k = 0; k < K; ++k) sum += A[row * K + k] * B[k * N + col];
    C[row * N + col] = alpha * sum;
  }
}

void run(float *A, float *B, float *C) {
  int M = SIZE, N = SIZE / 2, K = 1024;
  dim3 grid(CEIL_DIV(M, 32), CEIL_DIV(N, 32), 1);
  dim3 block(32, 32, 1);
  gemm<<<grid, block>>>(M, N, K, 0.5f, A, B, C);
}
