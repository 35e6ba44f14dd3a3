// Sizes: 2048 1056
#ifndef SIZE
#define SIZE 2048
#endif

// C = A times the transpose of B.
template <int SIDE>
__global__ void gram(const float *A, const float *B, float *C, int n) {
  __shared__ float As[SIDE * SIDE];
  __shared__ float Bs[SIDE * SIDE];
  int tx = threadIdx.x, ty = threadIdx.y;
  float sum = 0;
  for (int m = 0; m < n; m += SIDE) {
    As[ty * SIDE + tx] = A[(blockIdx.y * SIDE + ty) * n + m + tx];
    Bs[ty * SIDE + tx] = B[(blockIdx.x * SIDE + ty) * n + m + tx];
    __syncthreads();
    for (int k = 0; k < SIDE; k++) sum += As[ty * SIDE + k] * Bs[tx * SIDE + k];
    __syncthreads();
  }
  C[(blockIdx.y * SIDE + ty) * n + blockIdx.x * SIDE + tx] = sum;
}

void run(float *A, float *B, float *C) {
  int n = SIZE;
  gram<32><<<dim3(n / 32, n / 32), dim3(32, 32)>>>(A, B, C, n);
}
