// Sizes: 8192 8191 1001
#ifndef SIZE
#define SIZE 8192
#endif

__global__ void transpose(const float *in, float *out, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height) {
        out[col * height + row] = in[row * width + col];
    }
}

void run(float *in, float *out, float *) {
    int width = SIZE, height = SIZE / 2 + 32;
    dim3 block(16, 16);
    dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    transpose<<<grid, block>>>(in, out, width, height);
}
