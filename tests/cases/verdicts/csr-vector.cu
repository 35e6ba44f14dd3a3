__global__ void k(float* y, const int* ptr, const float* val) { int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x & 31; float s = 0; for (int j = ptr[row] + lane; j < ptr[row + 1]; j += 32) s += val[j]; atomicAdd(&y[row], s); }
int main() { k<<<64, 256>>>(y, p, v); }
