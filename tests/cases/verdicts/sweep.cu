__global__ void k(float* a, int s) { a[(blockIdx.x * blockDim.x + threadIdx.x) * s] = 1; }
int main() { float* a; for (int s = 1; s <= 32; s++) k<<<64, 256>>>(a, s); }
