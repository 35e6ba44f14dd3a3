__global__ void k(float* o, const float* tab, const int* ids, int d) { int i = blockIdx.x * blockDim.x + threadIdx.x; int t = i / d, c = i % d; o[i] = tab[ids[t] * d + c]; }
int main() { k<<<75, 256>>>(o, tab, ids, 300); }
