"""SIFT in a warm OpenCV, beside the later calls of a macro."""

import sys

from harness import load, measure, note, optional

if cv2 := optional("cv2"):
    row, image, sift = sys.argv[3], load("image"), cv2.SIFT_create()
    measure(row, "OpenCV", lambda: sift.detectAndCompute(image, None))
    note(row, "OpenCV", "with descriptors")
    measure(row, "OpenCV, keypoints alone", lambda: sift.detect(image, None))
