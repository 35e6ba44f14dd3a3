__global__ void k(float* o, const float* a, int n) { __shared__ float t[16][17]; int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y; t[threadIdx.y][threadIdx.x] = a[y * n + x]; __syncthreads(); o[(blockIdx.x * 16 + threadIdx.y) * n + blockIdx.y * 16 + threadIdx.x] = t[threadIdx.x][threadIdx.y]; }
int main() { k<<<dim3(16, 16), dim3(16, 16)>>>(o, a, 256); }
