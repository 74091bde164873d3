"""Labels a volume on the GPU, and saves the labels and each object's size."""

import cupy
import numpy
import tifffile
from cupyx.scipy import ndimage

labels, count = ndimage.label(cupy.asarray(tifffile.imread("in.tif")) > 0, numpy.ones((3, 3, 3), bool))
sizes = cupy.bincount(labels.ravel()).get()
tifffile.imwrite("out.tif", labels.get())
numpy.savetxt("out.csv", numpy.column_stack([numpy.arange(count + 1), sizes])[1:], "%d", ",", header="Label,Volume")
