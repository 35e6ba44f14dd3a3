// The first is further from its ideal, but the second loses more time.
__global__ void small(float *a) { a[(blockIdx.x * blockDim.x + threadIdx.x) * 32] = 1; }
__global__ void large(float *a) { a[(blockIdx.x * blockDim.x + threadIdx.x) * 2] = 1; }
int main() { float *a; small<<<4096, 256>>>(a); large<<<1 << 20, 256>>>(a); }
