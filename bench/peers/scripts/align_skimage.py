"""Shifts each frame onto the one before, to a hundredth of a pixel, with bilinear interpolation."""

import numpy
import tifffile
from scipy import ndimage
from skimage.registration import phase_cross_correlation

movie = tifffile.imread("in.tif")
aligned, drift = movie.copy(), numpy.zeros(2)
for t in range(1, len(movie)):
    drift += phase_cross_correlation(movie[t - 1].astype("float32"), movie[t].astype("float32"), upsample_factor=100)[0]
    ndimage.shift(movie[t], drift, aligned[t], order=1)
tifffile.imwrite("out.tif", aligned, photometric="minisblack")
