__global__ void k(float* o, const float* a, size_t n) { float s = 0; for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) s += a[i]; atomicAdd(o, s); }
int main() { cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); size_t n = 1 << 30; k<<<p.multiProcessorCount * 8, 256>>>(o, a, n); }
