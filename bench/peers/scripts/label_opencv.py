"""Labels a mask, and saves the labels and each object's box, size and centroid."""

import cv2
import numpy

mask = cv2.imread("in.tif", cv2.IMREAD_UNCHANGED)
count, labels, boxes, centroids = cv2.connectedComponentsWithStats(mask, connectivity=8)
cv2.imwrite("out.tif", labels.astype("uint16"), [cv2.IMWRITE_TIFF_COMPRESSION, 1])
table = numpy.column_stack([numpy.arange(count), boxes, centroids])[1:]
numpy.savetxt("out.csv", table, "%.7g", ",", header="Label,BX,BY,Width,Height,Area,X,Y", comments="")
