__global__ void k(float* o) { int i = blockIdx.x * blockDim.x + threadIdx.x; o[i] = 1; }
int main() { k<<<64, 100>>>(o); }
