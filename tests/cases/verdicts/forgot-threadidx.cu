__global__ void k(float* o, const float* a, int n) { for (int j = 0; j < n; j++) o[blockIdx.x * n + j] = a[blockIdx.x * n + j]; }
int main() { k<<<64, 256>>>(o, a, 256); }
