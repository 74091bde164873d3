"""The usual watershed recipe in scikit-image, and Segment's filters in CuPy, which also checks Kiln's."""

from harness import check, load, measure, measure_once_each, note, numpy, optional

cupy = optional("cupy")
cupy_image = cupy and optional("cupyx.scipy.ndimage")
scipy_image = optional("scipy.ndimage")
feature, filters, segmentation = (optional("skimage." + name) for name in ("feature", "filters", "segmentation"))


def recipe(image):
    smooth = scipy_image.gaussian_filter(image.astype("float32"), 1)
    mask = smooth > filters.threshold_otsu(smooth)
    distance = scipy_image.distance_transform_edt(mask)
    peaks = feature.peak_local_max(distance, min_distance=7, exclude_border=False)
    seeds = numpy.zeros(mask.shape, "int32")
    seeds[tuple(peaks.T)] = numpy.arange(1, len(peaks) + 1)
    return segmentation.watershed(-distance, seeds, mask=mask)


def part(name, kind, work, slack=0):
    row = f"{kind} of a {name}, resident"
    result = measure(row, "CuPy", work).astype("float32")
    error = float(abs(result - cupy.asarray(load(f"{name}-{kind}"))).max())
    check(row, error <= slack, f"at most {error:.2g} from CuPy")


if cupy_image:
    for shape in ("plane", "volume"):
        levels, blobs = cupy.asarray(load(shape)), cupy.asarray(load(shape + "-mask") > 0)
        floats = levels.astype("float32")
        # Kiln rounds to whole levels after each axis.
        part(shape, "Gaussian", lambda: cupy_image.gaussian_filter(floats, 2, truncate=3), 2)
        part(shape, "top-hat", lambda: cupy_image.white_tophat(levels, size=31))
        part(shape, "filled holes", lambda: cupy_image.binary_fill_holes(blobs))

if scipy_image and segmentation:
    nuclei = load("nuclei")
    text = "smooth, Otsu, distance, watershed; no table; counts {} objects"
    describe = lambda labels: note("segment, whole", "scikit-image", text.format(labels.max()))
    # A corner of the image loads what scikit-image imports on first use.
    recipe(nuclei[:256, :256])
    measure_once_each(("segment, whole", "scikit-image", lambda: recipe(nuclei), describe))
