__global__ void k(float* o, const float* a, int n) { if (threadIdx.x == 0) for (int j = 0; j < n; j++) o[blockIdx.x * n + j] = a[j * n + blockIdx.x]; }
int main() { k<<<256, 256>>>(o, a, 256); }
