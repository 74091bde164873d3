// One pixel of (a - dark) * scale / b, with the bytes that double precision gives.
//
// Method: rounding a quotient of floats to double and then to float equals rounding it once: see
// Figueroa, "When is double rounding innocuous?", ACM SIGNUM Newsletter 30(3), 1995. The exact
// division of small integers in floats is Kiln's own, and its argument stands beside it.
//
// The host defines the types A, B and OUT, and chooses the cheapest arithmetic that is exact for them:
//   SMALL_INTEGERS  |a * scale| <= 2^18 and |b| < 2^16 are whole, and so is the result
//   IEEE_FLOATS     a * scale and b are exact floats, and the result is a float
//   neither         doubles
// HAS_A is 0 for a reciprocal, where a is 1. HAS_DARK is 1 for a flat field.
// HAS_LOSSES is 1 if the host asks what an integer result could not hold.

#pragma OPENCL FP_CONTRACT OFF

#define JOIN_(left, right) left##right
#define JOIN(left, right) JOIN_(left, right)

// The order of the Java enums Rounding and ZeroRule.
enum { NEAREST, EVEN, TRUNCATE };
enum { ZERO, NOT_A_NUMBER, IMAGEJ };

// The bits that tell what an integer result could not hold.
enum { CLIPPED = 1, MISSING = 2 };

#if SMALL_INTEGERS || IEEE_FLOATS
typedef float Real;
#else
typedef double Real;
#endif

#if SMALL_INTEGERS
// A ratio of such integers is either on a rounding boundary or at least 1 / 2b away from it. Adding 1/4 to
// the numerator moves it clear of the boundary by more than any float division errs, and never across.
static inline Real rounded(Real n, Real d, int rounding) {
    const float top = fabs(n), bottom = fabs(d);
    int q = (int) ((top + 0.25f) / bottom + (rounding == TRUNCATE ? 0.0f : 0.5f));
    if (rounding == EVEN && 2.0f * (q * bottom - top) == bottom) q &= ~1;
    return (n < 0) != (d < 0) ? -q : q;
}
#else
static inline Real rounded(Real n, Real d, int rounding) {
    const Real q = n / d;
    return rounding == NEAREST ? round(q) : rounding == EVEN ? rint(q) : trunc(q);
}
#endif

static inline OUT quotient(Real a, Real b, Real scale, int rounding, int zero, int *lost) {
#if OUT_IS_INTEGER
    // Mesa 22 crashes on a choice between a converted byte and a float constant, so 0 is raised by adding.
    const Real whole = rounded(a * scale, b + (b == 0), rounding);
    const bool missing = !SMALL_INTEGERS && isnan(whole);
    if (HAS_LOSSES && b != 0) *lost |= missing ? MISSING : whole < OUT_MIN || whole > OUT_MAX ? CLIPPED : 0;
    // NVIDIA's saturating conversion does not turn a double NaN into 0, as OpenCL says it must.
    const OUT q = JOIN(JOIN(convert_, OUT), _sat)(missing ? 0 : whole);
    return b != 0 ? q : zero == IMAGEJ ? OUT_MAX : 0;
#else
    const OUT q = (OUT) (a * scale / b);
    if (b == 0 && zero == ZERO) return 0;
    // Devices differ in the bits of the NaNs that they make.
    return isnan(q) || (b == 0 && zero == NOT_A_NUMBER) ? OUT_NAN : q;
#endif
}
