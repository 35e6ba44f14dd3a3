__global__ void k(float* o, const float* a, const int* idx) { int i = blockIdx.x * blockDim.x + threadIdx.x; o[i] = a[idx[i]]; }
