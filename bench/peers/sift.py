"""SIFT and matching in OpenCV, and matching as a matrix product in CuPy."""

import os

from harness import HAS_DEVICE, check, load, measure, note, numpy, optional

# Tensor cores, which are exact for bytes.
os.environ["CUPY_TF32"] = "1"
MATCH = "match, resident"


def share_near(points, found):
    """The share of the points that have one of Kiln's keypoints within a pixel."""
    found = found[numpy.argsort(found[:, 0])]
    starts, ends = (numpy.searchsorted(found[:, 0], points[:, 0] + side) for side in (-1, 1))
    return numpy.mean(
        [(numpy.hypot(*(found[a:b] - p).T) <= 1).any() for p, a, b in zip(points, starts, ends)]
    )


def detect(cv2, size):
    row, image, sift = f"sift {size}, whole", load(size), cv2.SIFT_create()
    keypoints, _ = measure(row, "OpenCV", lambda: sift.detectAndCompute(image, None))
    share = share_near(cv2.KeyPoint_convert(keypoints), load(size + "-found"))
    check(row + ", Java engine", share >= 0.9, f"{share:.1%} of OpenCV's {len(keypoints)} keypoints are found")


def match_on_host(cv2):
    a, b = (load(name).astype("float32") for name in ("inputs", "targets"))
    measure(MATCH, "OpenCV", lambda: cv2.BFMatcher().knnMatch(a, b, k=2))
    note(MATCH, "OpenCV", "on the host")


def match_on_gpu(cupy):
    a, b = (cupy.asarray(load(name), cupy.float32) for name in ("inputs", "targets"))
    measure(MATCH, "CuPy", lambda: (a @ b.T).argmax(axis=1))
    note(MATCH, "CuPy", "only the product and each row's best, which is less than a ratio test needs")


if opencv := optional("cv2"):
    detect(opencv, "1080p")
    detect(opencv, "4096")
    if HAS_DEVICE:
        match_on_host(opencv)

if gpu := optional("cupy"):
    match_on_gpu(gpu)
