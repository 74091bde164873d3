"""Classifies a cube that is interleaved by line, with the smoothing, the projection and the classifier as one matrix."""

import json

import numpy
import tifffile

with open("model.json") as file:
    model = {key: numpy.array(value) for key, value in json.load(file).items()}
with open("cube.hdr") as file:
    header = dict(line.strip().split(" = ") for line in file if " = " in line)
bands, width = int(header["bands"]), int(header["samples"])

smoothing = numpy.zeros((bands, bands))
for offset, tap in enumerate([-36, 9, 44, 69, 84, 89, 84, 69, 44, 9, -36], -5):
    smoothing[range(bands), numpy.clip(numpy.arange(bands) + offset, 0, bands - 1)] += tap / 429
projection = model["svm_coef"] @ model["pca_components"]
matrix = (projection @ smoothing).astype("float32")
bias = (model["svm_intercept"] - projection @ model["pca_mean"]).astype("float32")[:, None]

gain = 1 / numpy.fromfile("white.raw", "<u2").reshape(bands, width).astype("float32")
cube = numpy.memmap("cube.raw", "<u2", "r").reshape(-1, bands, width)
classes = [(matrix @ (line * gain) + bias).argmax(axis=0).astype("uint8") + 1 for line in cube]
tifffile.imwrite("out.tif", numpy.array(classes))
