__global__ void k(float* a, int n) { int r = blockIdx.y * blockDim.y + threadIdx.y, c = blockIdx.x * blockDim.x + threadIdx.x; if (r > 0 && r < n - 1) a[c * n + r] = 1; a[r * n + c + n * n] = 0; }
