__global__ void k(double4* o, const double4* p) { int i = blockIdx.x * blockDim.x + threadIdx.x; o[i] = p[i]; }
int main() { k<<<64, 256>>>(o, p); }
