// The harness's own device code. It includes nothing, so that hipRTC and NVRTC both accept it unchanged.

// Shows that the device works. Each thread writes a hash of its index and the seed, which the caller then checks.
extern "C" __global__ void probe(unsigned* out, unsigned seed) {
    out[threadIdx.x] = (seed + threadIdx.x) * 2654435761u;
}

// Injects a device-lost fault, by an ordinary store to an address that the caller knows to be unmapped.
extern "C" __global__ void fault(unsigned* unmapped, unsigned value) {
    unmapped[threadIdx.x] = value;
}

// Adds a hash of each word and its index to `sum`. Each step of the hash is invertible, so one changed word always
// changes the sum.
extern "C" __global__ void checksum(const unsigned long long* words, unsigned long long count,
                                    unsigned long long* sum) {
    unsigned long long partial_sum = 0;
    unsigned long long threads = (unsigned long long)gridDim.x * blockDim.x;
    for (unsigned long long index = blockIdx.x * blockDim.x + threadIdx.x; index < count; index += threads) {
        unsigned long long hash = (words[index] + index * 0x9e3779b97f4a7c15ull) * 0xbf58476d1ce4e5b9ull;
        hash = (hash ^ (hash >> 29)) * 0x94d049bb133111ebull;
        partial_sum += hash ^ (hash >> 32);
    }
    atomicAdd(sum, partial_sum);
}
