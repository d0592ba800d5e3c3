// Self-attention over packed sentences, in tiles of 32 queries by 32 keys, with no square of
// weights in global memory. A block of 4 warps takes one tile of one head. Compiled after rows.cu.

#define HEAD (HIDDEN / HEADS)
#define DEPTH ((HEAD + 15) / 16 * 16)
#define TILE 32
// Row strides in shared memory, padded against bank conflicts.
#define ROWS_STRIDE (DEPTH + 4)
#define SQUARE_STRIDE (TILE + 4)

struct Tile {
    int first_row, length, offset;
};

// A block's [32, 16 · N] result, spread over its threads as the tensor cores lay it out.
template <int N> struct Sums {
    float values[N][4] = {};

    __device__ static int row(int entry) {
        return threadIdx.x / 32 % 2 * 16 + threadIdx.x % 32 / 4 + entry / 2 * 8;
    }

    __device__ static int column(int part, int entry) {
        return (threadIdx.x / 64 * N + part) * 8 + threadIdx.x % 4 * 2 + entry % 2;
    }

    // Adds A · B, where A(i, k) = a[i · a_row + k · a_step] and B(k, j) = b[k · b_step + j · b_column].
    template <int K>
    __device__ __forceinline__ void add(const float* a, int a_row, int a_step, const float* b,
                                        int b_step, int b_column) {
#if TF32 && __CUDA_ARCH__ >= 800
        auto rounded = [](float value) {
            unsigned bits;
            asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
            return bits;
        };
        a += row(0) * a_row + threadIdx.x % 4 * a_step;
        b += (threadIdx.x / 64 * N * 8 + threadIdx.x % 32 / 4) * b_column + threadIdx.x % 4 * b_step;
#pragma unroll
        for (int k = 0; k < K; k += 8) {
            unsigned a0 = rounded(a[k * a_step]), a1 = rounded(a[k * a_step + 8 * a_row]);
            unsigned a2 = rounded(a[(k + 4) * a_step]), a3 = rounded(a[(k + 4) * a_step + 8 * a_row]);
#pragma unroll
            for (int part = 0; part < N; part++) {
                unsigned b0 = rounded(b[k * b_step + part * 8 * b_column]);
                unsigned b1 = rounded(b[(k + 4) * b_step + part * 8 * b_column]);
                float* c = values[part];
                asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
                    "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                    : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
                    : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1));
            }
        }
#else
#pragma unroll 4
        for (int k = 0; k < K; k++)
            each([&](int i, int j, float& sum) {
                sum += a[i * a_row + k * a_step] * b[k * b_step + j * b_column];
            });
#endif
    }

    template <typename Visit> __device__ __forceinline__ void each(Visit visit) {
#pragma unroll
        for (int part = 0; part < N; part++)
#pragma unroll
            for (int entry = 0; entry < 4; entry++)
                visit(row(entry), column(part, entry), values[part][entry]);
    }

    // Writes the first `count` rows of a head.
    __device__ __forceinline__ void store(float* target, int stride, int count) {
        each([&](int i, int j, float& sum) {
            if (i < count && j < HEAD) target[i * stride + j] = sum;
        });
    }
};

// Copies the first `count` rows of a head into shared memory, with zeros around them.
__device__ __forceinline__ void load(float* tile, const float* __restrict__ source, int stride,
                                     int count) {
#pragma unroll
    for (int round = 0; round < TILE * DEPTH / 128; round++) {
        int index = round * 128 + threadIdx.x, row = index / DEPTH, column = index % DEPTH;
        bool inside = row < count && column < HEAD;
        tile[row * ROWS_STRIDE + column] = inside ? source[row * stride + column] : 0.0f;
    }
}

// The softmax runs over one tile of keys after another, rescaling what it has summed so far.
extern "C" __global__ void __launch_bounds__(128)
attend(const Tile* tiles, const float* __restrict__ qkv, Dropout dropout,
       float* __restrict__ context, float* __restrict__ log_sums) {
    __shared__ float queries[TILE * ROWS_STRIDE], keys[TILE * ROWS_STRIDE], values[TILE * ROWS_STRIDE];
    __shared__ float weights[TILE * SQUARE_STRIDE], rescales[TILE], totals[TILE];
    Tile tile = tiles[blockIdx.x];
    int head = blockIdx.y, count = tile.length - tile.offset;
    qkv += (size_t)tile.first_row * 3 * HIDDEN + head * HEAD;
    load(queries, qkv + tile.offset * 3 * HIDDEN, 3 * HIDDEN, count);

    // Four threads share the softmax of a query.
    int query = threadIdx.x / 4, quarter = threadIdx.x % 4;
    unsigned slot = (tile.first_row + tile.offset + query) * HEADS + head;
    float* row = weights + query * SQUARE_STRIDE;
    float scale = rsqrtf(HEAD), peak = -1e30f, total = 0.0f;
    Sums<DEPTH / 16> mixed;
    for (int first_key = 0; first_key < tile.length; first_key += TILE) {
        int key_count = tile.length - first_key;
        load(keys, qkv + first_key * 3 * HIDDEN + HIDDEN, 3 * HIDDEN, key_count);
        load(values, qkv + first_key * 3 * HIDDEN + 2 * HIDDEN, 3 * HIDDEN, key_count);
        __syncthreads();
        Sums<2> scores;
        scores.add<DEPTH>(queries, ROWS_STRIDE, 1, keys, 1, ROWS_STRIDE);
        scores.each([&](int i, int j, float& score) {
            weights[i * SQUARE_STRIDE + j] = j < key_count ? score * scale : -1e30f;
        });
        __syncthreads();
        float old_peak = peak, sum = 0.0f;
        for (int key = quarter; key < TILE; key += 4) peak = fmaxf(peak, row[key]);
        peak = fmaxf(peak, __shfl_xor_sync(~0u, peak, 1));
        peak = fmaxf(peak, __shfl_xor_sync(~0u, peak, 2));
        for (int key = quarter; key < TILE; key += 4) {
            float weight = __expf(row[key] - peak);
            sum += weight;
            row[key] = weight * dropout.factor(slot * KEY_SLOTS + first_key + key);
        }
        float rescale = __expf(old_peak - peak);
        total = total * rescale + lane_sum<4>(sum);
        if (quarter == 0) rescales[query] = rescale, totals[query] = total;
        __syncthreads();
        mixed.each([&](int i, int, float& value) { value *= rescales[i]; });
        mixed.add<TILE>(weights, SQUARE_STRIDE, 1, values, ROWS_STRIDE, 1);
        __syncthreads();
    }
    mixed.each([&](int i, int, float& value) { value /= totals[i]; });
    mixed.store(context + (size_t)(tile.first_row + tile.offset) * HIDDEN + head * HEAD, HIDDEN, count);
    if (quarter == 0 && query < count) log_sums[slot] = peak + logf(total);
}

// The grid's first plane sums a tile's query gradient over all keys, and its second plane a
// tile's key and value gradients over all queries. One block does both for a short sentence.
extern "C" __global__ void __launch_bounds__(128)
attend_backward(const Tile* tiles, const float* __restrict__ qkv, Dropout dropout,
                const float* __restrict__ context, const float* __restrict__ log_sums,
                const float* __restrict__ context_gradient, float* __restrict__ qkv_gradient) {
    __shared__ float queries[TILE * ROWS_STRIDE], keys[TILE * ROWS_STRIDE];
    __shared__ float values[TILE * ROWS_STRIDE], incoming[TILE * ROWS_STRIDE];
    __shared__ float weights[TILE * SQUARE_STRIDE], slopes[TILE * SQUARE_STRIDE];
    __shared__ float means[TILE], offsets[TILE];
    Tile tile = tiles[blockIdx.x];
    bool is_short = tile.length <= TILE, for_queries = blockIdx.z == 0;
    if (is_short && !for_queries) return;
    bool for_keys = is_short || !for_queries;
    int head = blockIdx.y;
    size_t qkv_start = (size_t)tile.first_row * 3 * HIDDEN + head * HEAD;
    size_t context_start = (size_t)tile.first_row * HIDDEN + head * HEAD;
    qkv += qkv_start;
    float scale = rsqrtf(HEAD);

    Sums<DEPTH / 16> query_sums, key_sums, value_sums;
    for (int other = 0; other < tile.length; other += TILE) {
        int first_query = for_queries ? tile.offset : other, query_count = tile.length - first_query;
        int first_key = for_queries ? other : tile.offset, key_count = tile.length - first_key;
        unsigned first_slot = (tile.first_row + first_query) * HEADS + head;
        if (other == 0 || for_queries) {
            load(keys, qkv + first_key * 3 * HIDDEN + HIDDEN, 3 * HIDDEN, key_count);
            load(values, qkv + first_key * 3 * HIDDEN + 2 * HIDDEN, 3 * HIDDEN, key_count);
        }
        if (other == 0 || !for_queries) {
            size_t start = context_start + first_query * HIDDEN;
            load(queries, qkv + first_query * 3 * HIDDEN, 3 * HIDDEN, query_count);
            load(incoming, context_gradient + start, HIDDEN, query_count);
            int query = threadIdx.x / 4, quarter = threadIdx.x % 4;
            float mean = 0.0f;
            if (query < query_count) {
                start += query * HIDDEN;
#pragma unroll
                for (int column = 0; column < HEAD; column += 4)
                    if (column + quarter < HEAD)
                        mean += context_gradient[start + column + quarter] * context[start + column + quarter];
            }
            mean = lane_sum<4>(mean);
            if (quarter == 0) {
                means[query] = mean;
                offsets[query] = query < query_count ? log_sums[first_slot + query * HEADS] : 0.0f;
            }
        }
        __syncthreads();
        // With P the weights and M the mask: dS = P · (M · dO Vᵀ − rowsum(dO · O)).
        Sums<2> scores, pulls;
        scores.add<DEPTH>(queries, ROWS_STRIDE, 1, keys, 1, ROWS_STRIDE);
        pulls.add<DEPTH>(incoming, ROWS_STRIDE, 1, values, 1, ROWS_STRIDE);
        pulls.each([&](int i, int j, float& pull) { slopes[i * SQUARE_STRIDE + j] = pull; });
        scores.each([&](int i, int j, float& score) {
            int at = i * SQUARE_STRIDE + j;
            float weight = i < query_count && j < key_count ? __expf(score * scale - offsets[i]) : 0.0f;
            float mask = dropout.factor((first_slot + i * HEADS) * KEY_SLOTS + first_key + j);
            weights[at] = weight * mask;
            slopes[at] = scale * weight * (mask * slopes[at] - means[i]);
        });
        __syncthreads();
        if (for_queries) query_sums.add<TILE>(slopes, SQUARE_STRIDE, 1, keys, ROWS_STRIDE, 1);
        if (for_keys) {
            key_sums.add<TILE>(slopes, 1, SQUARE_STRIDE, queries, ROWS_STRIDE, 1);
            value_sums.add<TILE>(weights, 1, SQUARE_STRIDE, incoming, ROWS_STRIDE, 1);
        }
        __syncthreads();
    }
    float* target = qkv_gradient + qkv_start + tile.offset * 3 * HIDDEN;
    int count = tile.length - tile.offset;
    if (for_queries) query_sums.store(target, 3 * HIDDEN, count);
    if (for_keys) {
        key_sums.store(target + HIDDEN, 3 * HIDDEN, count);
        value_sums.store(target + 2 * HIDDEN, 3 * HIDDEN, count);
    }
}
