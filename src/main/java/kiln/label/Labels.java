package kiln.label;

/**
 * A label image and its number of objects. The background is 0, and the objects are 1 to {@link
 * #count}.
 *
 * @param <I> an ImgLib2 image or a device image
 */
public final class Labels<I> {
  private final I image;
  private final int count;

  Labels(I image, int count) {
    this.image = image;
    this.count = count;
  }

  /** The labels, of the size of the image that was labelled. */
  public I image() {
    return image;
  }

  /** The number of objects, which is also the highest label. */
  public int count() {
    return count;
  }
}
