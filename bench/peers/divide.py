"""Division in CuPy and OpenCV."""

from harness import check, load, measure, note, numpy, optional

a, b = load("a"), load("b")

if cupy := optional("cupy"):
    # One kernel that moves the same bytes as Kiln's. Rounding to the nearest would take CuPy several.
    top, bottom = cupy.asarray(a), cupy.asarray(b)
    out = cupy.empty_like(top)
    measure("divide, resident", "CuPy", lambda: cupy.floor_divide(top, bottom, out=out))
    whole = measure("divide, whole", "CuPy", lambda: (cupy.asarray(a) // cupy.asarray(b)).get())
    off = int(((whole != a // numpy.maximum(b, 1)) & (b != 0)).sum())
    for row in ("divide, resident", "divide, whole"):
        note(row, "CuPy", f"truncates; {off} pixels are off")

if cv2 := optional("cv2"):
    rows = (-1, a.shape[-1])
    measure("divide, whole", "OpenCV", lambda: cv2.divide(a.reshape(rows), b.reshape(rows)))
    y, x = numpy.indices((256, 256), numpy.uint8)
    same = numpy.array_equal(cv2.divide(x, y), load("even"))
    check("divide, whole, Java engine", same, "rounding=even against OpenCV on every 8-bit pair")
