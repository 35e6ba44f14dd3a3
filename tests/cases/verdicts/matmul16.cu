__global__ void k(float* C, const float* A, const float* B, int n) { int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y; float s = 0; for (int j = 0; j < n; j++) s += A[y * n + j] * B[j * n + x]; C[y * n + x] = s; }
int main() { k<<<dim3(16, 16), dim3(16, 16)>>>(C, A, B, 256); }
