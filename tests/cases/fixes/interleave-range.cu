// Sizes: 67108864 10000019
#ifndef SIZE
#define SIZE 67108864
#endif

__global__ void add(const float* x, float* y, int n) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int chunk = (n + gridDim.x * blockDim.x - 1) / (gridDim.x * blockDim.x);
    int start = thread * chunk;
    int end = min(start + chunk, n);
    for (int i = start; i < end; ++i) y[i] += x[i];
}

void run(float* x, float* y, float*) { add<<<2048, 256>>>(x, y, SIZE); }
