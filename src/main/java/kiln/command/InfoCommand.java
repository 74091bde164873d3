package kiln.command;

import ij.IJ;
import ij.ImagePlus;
import java.io.File;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kiln.command.forms.Example;
import kiln.command.keys.Role;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.Numbers;
import kiln.core.Shape;
import kiln.core.Table;
import kiln.core.units.Length;
import kiln.imagej.FileStack;
import kiln.imagej.ImageInfos;
import kiln.imagej.Pixels;
import kiln.imagej.file.ImageFiles;
import kiln.io.image.ImageFile;
import kiln.io.image.ImageInfo;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Image Info: an image's format, axes, type and scale, from its metadata. */
@Plugin(
    type = Command.class,
    name = "info",
    label = "Kiln Image Info",
    description = "Tells an image's format, size, type and pixel size, without reading its pixels",
    menuPath = "Plugins>Kiln>Kiln Image Info",
    visible = false,
    headless = true)
public final class InfoCommand extends KilnCommand {
  @Parameter(
      label = "Image",
      description = "The image to describe",
      style = Role.INPUT + Role.NO_PIXELS,
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "Save table as",
      description = "A .csv or .json file for the values, as one row",
      style = Role.SAVES_TABLE + Role.MAIN + Role.ADVANCED,
      persist = false,
      required = false)
  private File table;

  @Override
  void execute(Run run) {
    Optional<ImageFile> file = FileStack.fileOf(input);
    Shape shape = Pixels.of(input).shape();
    ImageInfo info = ImageInfos.of(input);
    String unit = info.spacing(Shape.X).unit();
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("format", ImageFiles.formatOf(input));
    values.put("series", file.map(ImageFile::seriesCount).orElse(1));
    values.put("levels", file.map(ImageFile::levelCount).orElse(1));
    values.put("width", shape.size(Shape.X));
    values.put("height", shape.size(Shape.Y));
    values.put("channels", shape.size(Shape.CHANNEL));
    values.put("slices", shape.size(Shape.SLICE));
    values.put("frames", shape.size(Shape.FRAME));
    values.put("type", info.type());
    values.put("pixel_width", info.spacing(Shape.X).step());
    values.put("pixel_height", info.spacing(Shape.Y).stepIn(unit));
    values.put("pixel_depth", info.spacing(Shape.SLICE).stepIn(unit));
    values.put("unit", new Length(1, unit).unit());
    Table row = new Table(1);
    StringBuilder line = new StringBuilder(input.getTitle() + ":");
    values.forEach(
        (name, value) -> {
          String text = value instanceof Double ? Numbers.format((Double) value) : value.toString();
          run.print(name, text);
          line.append(' ').append(name).append('=').append(text);
          if (value instanceof Number) {
            row.numbers(name, index -> ((Number) value).doubleValue());
          } else {
            row.text(name, index -> text);
          }
        });
    run.onShow(() -> IJ.log(line.toString()));
    if (table != null) {
      run.table(input.getTitle(), table).accept(row);
    }
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(new Example("").image("input", ExampleImages::cube));
  }
}
