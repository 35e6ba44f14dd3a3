// Sizes: 134217728 10000019
#ifndef SIZE
#define SIZE 134217728
#endif

__global__ void halve(const short* in, short* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = in[i] / 2 + i % 2;
}

void run(short* in, short* out, float*) { halve<<<1056, 256>>>(in, out, SIZE); }
