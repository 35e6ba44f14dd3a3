struct Item { float key, score, pad[4]; };
__global__ void rank(Item *it, int n) {
  float s = 0;
  for (int j = 0; j < n; j++) s += it[j].key;
  it[threadIdx.x].score += s;
}
void go(Item *a) { rank<<<1, 32>>>(a, 100000); }
