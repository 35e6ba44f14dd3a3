// Each particle's fields lie together.
struct Particle { float x, y, z, vx, vy, vz; };

__global__ void move(Particle *p, float dt) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  p[i].x += p[i].vx * dt;
}

void run(Particle *p) {
  move<<<16384, 256>>>(p, 0.01f);
}
