"""Peers of Kiln Spectral Classify, in single precision: staged, and folded into one matrix."""

from harness import check, load, measure, note, numpy, optional

WINDOW, ORDER = 11, 2

cube = load("cube")
bands = len(cube)
white = load("white").astype("float32")[:, None, :]
expected = load("classes")
model = [load(name) for name in ("mean", "components", "coef", "intercept")]


def fold(signal):
    """The smoothing, the projection and the classifier as one matrix and one bias."""
    mean, components, coef, intercept = model
    smoothing = signal.savgol_filter(numpy.eye(bands), WINDOW, ORDER, axis=0, mode="nearest")
    return coef @ components @ smoothing, (intercept - coef @ components @ mean)[:, None]


def folded(samples, reference, matrix, bias):
    return (matrix @ (samples / reference).reshape(bands, -1) + bias).argmax(axis=0).astype("uint8") + 1


def compare(row, peer, classes):
    """Kiln was checked against the same map, in which 0 marks a tie."""
    wrong = int(((classes.reshape(expected.shape) != expected) & (expected != 0)).sum())
    check(row, wrong <= expected.size * 1e-5, f"{peer} differs in {wrong} pixels")


def on_host(signal):
    mean, components, coef, intercept = (part.astype("float32") for part in model)
    # SciPy filters fastest along the last axis, so it gets the cube in that order for nothing.
    pixels, reference = (numpy.ascontiguousarray(part.transpose(1, 2, 0)) for part in (cube, white))

    def staged():
        spectra = signal.savgol_filter(pixels / reference, WINDOW, ORDER, mode="nearest")
        scores = (spectra.reshape(-1, bands) - mean) @ components.T
        return (scores @ coef.T + intercept).argmax(axis=1).astype("uint8") + 1

    weights = [part.astype("float32") for part in fold(signal)]
    row = "classify, whole"
    for peer, work in (("NumPy and SciPy", staged), ("NumPy folded", lambda: folded(cube, white, *weights))):
        compare(row + ", Java engine", peer, measure(row, peer, work))
    note(row, "NumPy and SciPy", "stage by stage, on a cube that is already interleaved by pixel")


def on_gpu(cupy, signal):
    from cupyx.scipy.ndimage import correlate1d

    def to_gpu(array):
        return cupy.asarray(array, "float32")

    mean, components, coef, intercept = map(to_gpu, model)
    weights = [to_gpu(part) for part in fold(signal)]
    taps = to_gpu(signal.savgol_coeffs(WINDOW, ORDER))
    samples, reference = cupy.asarray(cube), to_gpu(white)

    def staged():
        spectra = correlate1d(samples / reference, taps, axis=0, mode="nearest")
        scores = components @ (spectra.reshape(bands, -1) - mean[:, None])
        return (coef @ scores + intercept[:, None]).argmax(axis=0).astype("uint8") + 1

    row = "classify, resident"
    for peer, work in (("CuPy staged", staged), ("CuPy folded", lambda: folded(samples, reference, *weights))):
        compare(row, peer, measure(row, peer, work).get())
    row = "classify, whole"
    compare(row, "CuPy", measure(row, "CuPy", lambda: folded(cupy.asarray(cube), to_gpu(white), *weights).get()))
    note(row, "CuPy", "folded")


scipy_signal = optional("scipy.signal")
gpu = optional("cupy")
if scipy_signal and gpu:
    on_gpu(gpu, scipy_signal)
if scipy_signal:
    on_host(scipy_signal)
