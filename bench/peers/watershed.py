"""Distance maps in CuPy, or in SciPy where there is no GPU, and scikit-image's watershed from the same seeds."""

from harness import check, load, measure, measure_once_each, numpy, optional

WORKLOADS = ("2D", "3D")


def watershed(name):
    row = f"watershed {name} from seeds, resident"
    mask, relief, seeds = load(name), -load(name + "-map"), load(name + "-seeds")

    def compare(labels):
        share = (labels == load(name + "-labels"))[mask != 0].mean()
        # Ties and basins without a seed are settled in different ways.
        check(row, share > 0.9, f"scikit-image gives {100 * share:.1f}% of the objects' pixels the same label")

    work = lambda: segmentation.watershed(relief, seeds, connectivity=mask.ndim, mask=mask)
    return row, "scikit-image", work, compare


def same_map(name, found):
    return numpy.array_equal(found.astype("float32"), load(name + "-map"))


def distances_in_scipy(name):
    row, mask = f"distance {name}, resident", load(name)
    compare = lambda found: check(row + ", Java engine", same_map(name, found), "every pixel, against SciPy")
    return row, "SciPy", lambda: scipy_image.distance_transform_edt(mask), compare


def distances_in_cupy(name):
    row, mask = f"distance {name}, resident", cupy.asarray(load(name))
    ways = [
        lambda double=double: cupy_image.distance_transform_edt(mask, float64_distances=double)
        for double in (False, True)
    ]
    check(row, same_map(name, measure(row, "CuPy", *ways).get()), "every pixel, against CuPy")


cupy = optional("cupy")
cupy_image = cupy and optional("cupyx.scipy.ndimage")
scipy_image = not cupy_image and optional("scipy.ndimage")
segmentation = optional("skimage.segmentation")

# SciPy takes most of a minute for the volume, which no target needs.
slow = [distances_in_scipy("2D")] if scipy_image else []
if segmentation:
    slow += [watershed(name) for name in WORKLOADS]
measure_once_each(*slow)
if cupy_image:
    for workload in WORKLOADS:
        distances_in_cupy(workload)
