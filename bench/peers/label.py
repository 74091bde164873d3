"""Connected components in CuPy, OpenCV and SciPy. SciPy also checks the labels that Kiln's were compared with."""

from harness import HAS_DEVICE, check, load, measure, note, numpy, optional

cupy = optional("cupy")
cupy_image = cupy and optional("cupyx.scipy.ndimage")
cv2 = optional("cv2")
scipy_image = optional("scipy.ndimage")


def on_host(name, mask, neighbours):
    row = name + ", labels alone"
    if cv2 and mask.ndim == 2:
        # Only 32-bit labels are made on all cores, but 16-bit ones are half the bytes.
        ways = [
            lambda kind=kind: cv2.connectedComponents(mask, connectivity=8, ltype=kind)
            for kind in (cv2.CV_32S, cv2.CV_16U)
        ]
        count, _ = measure(row, "OpenCV", *ways)
        note(row, "OpenCV", f"the faster of 32-bit and 16-bit labels; counts {count - 1} objects")
        measure(name + ", whole", "OpenCV", lambda: cv2.connectedComponentsWithStats(mask, connectivity=8))
        note(name + ", whole", "OpenCV", "size, box and centroid alone")
    if scipy_image:
        labels, count = measure(row, "SciPy", lambda: scipy_image.label(mask, neighbours))
        same = numpy.array_equal(labels, load(name + "-labels"))
        check(row + ", Java engine", same, f"{count} objects, against SciPy")


def on_gpu(name, mask, neighbours, whole):
    row, resident = name + ", resident", cupy.asarray(mask)
    _, count = measure(row, "CuPy", lambda: cupy_image.label(resident, neighbours))
    note(row, "CuPy", f"counts {count} objects")
    if whole:
        row = name + ", labels alone"
        measure(row, "CuPy", lambda: cupy_image.label(cupy.asarray(mask), neighbours)[0].astype("uint16").get())
        note(row, "CuPy", "downloads 16-bit labels")


for workload in ("blobs", "volume") + (("noise", "spiral") if HAS_DEVICE else ()):
    image = load(workload)
    box = numpy.ones((3,) * image.ndim, bool)
    has_whole = workload in ("blobs", "volume")
    if has_whole:
        on_host(workload, image, box)
    if cupy_image:
        on_gpu(workload, image, box, has_whole)
