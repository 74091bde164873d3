"""Peers of the covariance and of a step of k-means: matrix products in single precision, on a cube
that is on the GPU as floats already. The same formulas in doubles check Kiln's results."""

from harness import check, load, measure, note, numpy, optional

COVARIANCE, K_MEANS = "covariance, resident", "k-means step, 16 classes, resident"
cupy = optional("cupy")


def covariance(spectra):
    centred = spectra - spectra.mean(axis=1, keepdims=True)
    return centred @ centred.T / (spectra.shape[1] - 1)


def covariance_of_sums(spectra):
    count = spectra.shape[1]
    mean = spectra @ cupy.ones(count, spectra.dtype) / count
    return (spectra @ spectra.T - count * cupy.outer(mean, mean)) / (count - 1)


def step(spectra, centres):
    nearest = (centres @ spectra - (centres * centres).sum(axis=1, keepdims=True) / 2).argmax(axis=0)
    members = (nearest == cupy.arange(len(centres))[:, None]).astype(spectra.dtype)
    return members @ spectra.T / (members @ cupy.ones(len(nearest), spectra.dtype))[:, None]


def compare(row, found, expected, tolerance):
    error = abs(found - expected).max() / abs(expected).max()
    check(row, error < tolerance, f"{error:.1e} of the largest value from CuPy in doubles")


if cupy:
    cube = load("cube")
    floats = cupy.asarray(cube.reshape(len(cube), -1)).astype("float32")
    seeds = cupy.asarray(load("seeds"))
    float_seeds = seeds.astype("float32")
    measure(COVARIANCE, "CuPy", lambda: covariance(floats), lambda: covariance_of_sums(floats))
    note(COVARIANCE, "CuPy", "in single precision; Kiln sums these 16-bit samples exactly")
    measure(K_MEANS, "CuPy", lambda: step(floats, float_seeds))
    doubles = floats.astype("float64")
    compare(COVARIANCE, load("covariance"), numpy.tril(covariance(doubles).get()), 1e-9)
    compare(K_MEANS, load("centres"), step(doubles, seeds).get(), 1e-4)
