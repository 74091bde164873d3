"""Corrects a stack with a flat and a dark image, and keeps the brightness."""

import numpy
import tifffile

dark = tifffile.imread("dark.tif").astype("float32")
flat = tifffile.imread("flat.tif") - dark
result = numpy.subtract(tifffile.imread("in.tif"), dark, dtype="float32")
result *= numpy.float32(flat.mean(dtype="float64")) / flat
tifffile.imwrite("out.tif", result, photometric="minisblack")
