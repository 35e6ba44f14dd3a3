// Each field has an array of its own.
struct Swarm { float *x, *y, *z, *vx, *vy, *vz; };

__global__ void move(Swarm p, float dt) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  p.x[i] += p.vx[i] * dt;
}

void run(Swarm p) {
  move<<<16384, 256>>>(p, 0.01f);
}
