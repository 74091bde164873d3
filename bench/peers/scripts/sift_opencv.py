"""Finds SIFT keypoints, and saves a row for each."""

import cv2

keypoints = cv2.SIFT_create().detect(cv2.imread("in.tif", cv2.IMREAD_UNCHANGED), None)
with open("out.csv", "w") as table:
    table.write("X,Y,Size,Angle,Response\n")
    table.writelines(f"{k.pt[0]:.7g},{k.pt[1]:.7g},{k.size:.7g},{k.angle:.7g},{k.response:.7g}\n" for k in keypoints)
