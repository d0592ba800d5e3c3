// The gradient's norm and AdamW. Compiled after rows.cu.

// One partial sum for each warp.
extern "C" __global__ void square_partials(const float* __restrict__ values,
                                           float* __restrict__ partials, size_t count) {
    float sum = 0.0f;
#pragma unroll 4
    EACH_VALUE(index, count) sum += values[index] * values[index];
    sum = lane_sum<32>(sum);
    if (threadIdx.x % 32 == 0) partials[(blockIdx.x * blockDim.x + threadIdx.x) / 32] = sum;
}

// Mirrors `AdamStep` in optimizer.rs.
struct AdamStep {
    float gradient_scale, first_share, second_share, second_correction, epsilon, shrink, step_size;
};

extern "C" __global__ void adamw(AdamStep step, float* __restrict__ values,
                                 const float* __restrict__ gradients, float* __restrict__ firsts,
                                 float* __restrict__ seconds, size_t count) {
    EACH_VALUE(index, count) {
        float gradient = gradients[index] * step.gradient_scale;
        float first = firsts[index], second = seconds[index], value = values[index];
        firsts[index] = first += step.first_share * (gradient - first);
        seconds[index] = second += step.second_share * (gradient * gradient - second);
        float spread = sqrtf(second * step.second_correction) + step.epsilon;
        values[index] = value * step.shrink - step.step_size * first / spread;
    }
}
