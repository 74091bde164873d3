// The short test of a device, whose expected result is in Probe.java. Work-groups have at most 64 items.
//
// Method: each value meets its mirror image within the work-group, and goes into one of eight sums.
// It follows no paper.

kernel void probe(global const int *values, float quarter, global uint *sums) {
    local int group[64];
    const int value = values[get_global_id(0)];
    group[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    const long product = (long) value * group[get_local_size(0) - 1 - get_local_id(0)];
    atomic_add(sums + (value & 7), (uint) (product >> 32) + (uint) ((value & 0xFFFF) * quarter));
}
