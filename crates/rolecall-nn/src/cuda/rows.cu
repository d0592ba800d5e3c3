// Kernels over the rows of a batch. HIDDEN and HEADS are defined when this is compiled.
// No kernel uses atomics, so a run repeats to the bit.

// Mirrors `Dropout` in dropout.rs.
struct Dropout {
    unsigned key, threshold;
    float scale;

    __device__ float factor(unsigned index) const {
        unsigned hash = index * 0x9e3779b1u + key;
        hash = (hash ^ hash >> 16) * 0x7feb352du;
        hash = (hash ^ hash >> 15) * 0x846ca68bu;
        return hash < threshold ? 0.0f : scale;
    }
};

// Sums over each aligned group of LANES lanes.
template <int LANES> __device__ float lane_sum(float value) {
    for (int mask = LANES / 2; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

#define EACH_VALUE(index, count)                                         \
    for (size_t index = blockIdx.x * blockDim.x + threadIdx.x; index < count; \
         index += gridDim.x * blockDim.x)

extern "C" __global__ void copy(const float* __restrict__ source, float* __restrict__ target,
                                size_t count) {
    EACH_VALUE(index, count) target[index] = source[index];
}

extern "C" __global__ void drop_out(Dropout dropout, float* values, size_t count) {
    EACH_VALUE(index, count) values[index] *= dropout.factor(index);
}

// A block for each row, here and in the next three kernels.
extern "C" __global__ void gather(const unsigned* lookup, const float* __restrict__ table,
                                  float* __restrict__ rows) {
    size_t row = blockIdx.x, source = lookup[row];
    for (int column = threadIdx.x; column < HIDDEN; column += blockDim.x)
        rows[row * HIDDEN + column] = table[source * HIDDEN + column];
}

// `order` sorts the rows by their index; the first block of each run sums the run.
extern "C" __global__ void scatter(const unsigned* lookup, const unsigned* order,
                                   const float* __restrict__ rows, float* __restrict__ table) {
    unsigned first = blockIdx.x, end = first + 1, target = lookup[order[first]];
    if (first > 0 && lookup[order[first - 1]] == target) return;
    while (end < gridDim.x && lookup[order[end]] == target) end++;
    for (int column = threadIdx.x; column < HIDDEN; column += blockDim.x) {
        float sum = 0.0f;
        for (unsigned at = first; at < end; at++) sum += rows[(size_t)order[at] * HIDDEN + column];
        table[(size_t)target * HIDDEN + column] = sum;
    }
}

extern "C" __global__ void add_bias(const float* __restrict__ bias, float* __restrict__ rows,
                                    int width) {
    for (int column = threadIdx.x; column < width; column += blockDim.x)
        rows[(size_t)blockIdx.x * width + column] += bias[column];
}

extern "C" __global__ void gelu(const float* __restrict__ bias, Dropout dropout,
                                float* __restrict__ input, float* __restrict__ output, int width) {
    for (int column = threadIdx.x; column < width; column += blockDim.x) {
        size_t index = (size_t)blockIdx.x * width + column;
        float x = input[index] + bias[column], factor = dropout.factor(index);
        float below = 0.5f + 0.5f * erff(x * 0.70710678f);
        output[index] = factor * x * below;
        input[index] = factor * (below + x * 0.39894228f * __expf(-0.5f * x * x));
    }
}

// Each row of the grid sums its share of the rows into one row of `partials`.
extern "C" __global__ void column_partials(float* __restrict__ rows,
                                           const float* __restrict__ factors,
                                           float* __restrict__ partials, int count, int width) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= width) return;
    float sum = 0.0f;
#pragma unroll 4
    for (int row = blockIdx.y; row < count; row += gridDim.y) {
        size_t index = (size_t)row * width + column;
        float value = rows[index];
        if (factors) rows[index] = value *= factors[index];
        sum += value;
    }
    partials[(size_t)blockIdx.y * width + column] = sum;
}

// A block of 8 warps for each 32 columns.
extern "C" __global__ void sum_partials(const float* __restrict__ partials,
                                        float* __restrict__ sums, int count, int width) {
    __shared__ float shares[8][32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, column = blockIdx.x * 32 + lane;
    float sum = 0.0f;
    if (column < width) {
#pragma unroll 8
        for (int row = warp; row < count; row += 8) sum += partials[(size_t)row * width + column];
    }
    shares[warp][lane] = sum;
    __syncthreads();
    if (warp > 0 || column >= width) return;
    for (int other = 1; other < 8; other++) sum += shares[other][lane];
    sums[column] = sum;
}

// The norms give a row to a warp, which holds it in registers. Blocks have 8 warps.
#define SLOTS ((HIDDEN + 31) / 32)
#define EACH_SLOT                                                                         \
    _Pragma("unroll") for (int slot = 0, column = threadIdx.x % 32; slot < SLOTS; slot++, column += 32) \
        if (HIDDEN % 32 == 0 || column < HIDDEN)

// `parameters` holds `parts` rows: gain, shift and perhaps a bias.
extern "C" __global__ void __launch_bounds__(256)
norm_forward(const float* __restrict__ parameters, int parts, Dropout dropout,
             float* __restrict__ normalized, float* __restrict__ scales,
             const float* __restrict__ residual, float* __restrict__ output, int count,
             float epsilon) {
    int row = blockIdx.x * 8 + threadIdx.x / 32;
    if (row >= count) return;
    size_t first = (size_t)row * HIDDEN;
    float values[SLOTS], sum = 0.0f, squares = 0.0f;
    EACH_SLOT {
        float x = normalized[first + column] + (parts > 2 ? parameters[2 * HIDDEN + column] : 0.0f);
        sum += values[slot] = x * dropout.factor(first + column) + residual[first + column];
    }
    float mean = lane_sum<32>(sum) / HIDDEN;
    EACH_SLOT {
        values[slot] -= mean;
        squares += values[slot] * values[slot];
    }
    float scale = rsqrtf(lane_sum<32>(squares) / HIDDEN + epsilon);
    if (threadIdx.x % 32 == 0) scales[row] = scale;
    EACH_SLOT {
        float value = values[slot] * scale;
        normalized[first + column] = value;
        output[first + column] = value * parameters[column] + parameters[HIDDEN + column];
    }
}

// Each block writes its share of the parameters' gradient to a row of `partials`.
extern "C" __global__ void __launch_bounds__(256)
norm_backward(const float* __restrict__ parameters, int parts, Dropout dropout,
              const float* __restrict__ normalized, const float* __restrict__ scales,
              float* __restrict__ gradient, float* __restrict__ input_gradient,
              float* __restrict__ partials, int count) {
    __shared__ float shares[8][HIDDEN];
    int warp = threadIdx.x / 32;
    float sums[3][SLOTS] = {};
    for (int row = blockIdx.x * 8 + warp; row < count; row += gridDim.x * 8) {
        size_t first = (size_t)row * HIDDEN;
        float values[SLOTS], slopes[SLOTS], mean = 0.0f, along = 0.0f;
        EACH_SLOT {
            float incoming = gradient[first + column];
            values[slot] = normalized[first + column];
            sums[0][slot] += incoming * values[slot];
            sums[1][slot] += incoming;
            mean += slopes[slot] = incoming * parameters[column];
            along += slopes[slot] * values[slot];
        }
        mean = lane_sum<32>(mean) / HIDDEN;
        along = lane_sum<32>(along) / HIDDEN;
        float scale = scales[row];
        EACH_SLOT {
            float outgoing = scale * (slopes[slot] - mean - values[slot] * along);
            gradient[first + column] = outgoing;
            outgoing *= dropout.factor(first + column);
            input_gradient[first + column] = outgoing;
            sums[2][slot] += outgoing;
        }
    }
#pragma unroll
    for (int part = 0; part < 3; part++) {
        EACH_SLOT shares[warp][column] = sums[part][slot];
        __syncthreads();
        for (int column = threadIdx.x; column < HIDDEN && part < parts; column += blockDim.x) {
            float sum = 0.0f;
            for (int other = 0; other < 8; other++) sum += shares[other][column];
            partials[(blockIdx.x * parts + part) * HIDDEN + column] = sum;
        }
        __syncthreads();
    }
}
