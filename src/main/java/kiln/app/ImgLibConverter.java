package kiln.app;

import ij.ImagePlus;
import java.lang.reflect.Type;
import java.util.Optional;
import kiln.core.Internal;
import kiln.imagej.ImgLibImages;
import net.imglib2.Interval;
import net.imglib2.RandomAccessibleInterval;
import org.scijava.Priority;
import org.scijava.convert.AbstractConverter;
import org.scijava.convert.ConvertService;
import org.scijava.convert.Converter;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/**
 * Lets {@code CommandService} pass any ImgLib2 image to an image key, with its exact values.
 *
 * <p>A converter cannot tell which command it serves. So wherever another converter takes the
 * image, as Fiji's does a {@code Dataset}, this one returns that converter's result untouched, and
 * only remembers where it came from. It makes an ImagePlus of its own where no other converter
 * would, or where that one fails.
 */
@Internal
@Plugin(type = Converter.class, priority = Priority.EXTREMELY_HIGH)
public final class ImgLibConverter extends AbstractConverter<Interval, ImagePlus> {
  @Parameter(required = false)
  private ConvertService converters;

  @Override
  public boolean canConvert(Object source, Type target) {
    return target == ImagePlus.class
        && source instanceof RandomAccessibleInterval
        && converters != null;
  }

  @Override
  public boolean canConvert(Object source, Class<?> target) {
    return canConvert(source, (Type) target);
  }

  /** SciJava asks by class to fill its dialogs' lists, which are to stay as they are. */
  @Override
  public boolean canConvert(Class<?> source, Class<?> target) {
    return false;
  }

  @Override
  public <T> T convert(Object source, Class<T> target) {
    RandomAccessibleInterval<?> image = (RandomAccessibleInterval<?>) source;
    Optional<Converter<?, ?>> host =
        converters.getInstances().stream()
            .filter(
                other -> !(other instanceof ImgLibConverter) && other.canConvert(source, target))
            .findFirst();
    if (!host.isPresent()) {
      return target.cast(ImgLibImages.wrap(image));
    }
    T converted;
    try {
      converted = host.get().convert(source, target);
    } catch (IndexOutOfBoundsException e) {
      // Fiji cannot convert a Dataset whose channels come before x and y.
      return target.cast(ImgLibImages.wrap(image));
    }
    if (converted != null) {
      ImgLibImages.remember((ImagePlus) converted, image);
    }
    return converted;
  }

  @Override
  public Class<Interval> getInputType() {
    return Interval.class;
  }

  @Override
  public Class<ImagePlus> getOutputType() {
    return ImagePlus.class;
  }
}
