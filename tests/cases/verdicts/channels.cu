__global__ void k(float* o, const float* a, int w) { int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y; o[y * w + x] = a[(y * w + x) * 16]; }
int main() { k<<<dim3(8, 8), dim3(32, 8)>>>(o, a, 256); }
