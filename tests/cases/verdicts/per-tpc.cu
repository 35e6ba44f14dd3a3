__global__ void odd(float *v) { v[2 * (blockIdx.x * blockDim.x + threadIdx.x) + 1] = 0; }
void go(float *a) { odd<<<32, 256>>>(a); }
