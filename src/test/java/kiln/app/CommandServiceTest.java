package kiln.app;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.measure.ResultsTable;
import ij.process.FloatProcessor;
import java.io.File;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import kiln.command.Catalogue;
import kiln.command.DivideCommand;
import kiln.command.KilnCommand;
import kiln.command.LabelCommand;
import kiln.command.MeasureCommand;
import kiln.command.TrainCommand;
import kiln.command.keys.Key;
import kiln.command.keys.Keys;
import kiln.command.samples.ExampleImages;
import kiln.core.KilnException;
import kiln.imagej.Pixels;
import kiln.io.ModelFile;
import kiln.testing.Engine;
import kiln.testing.Folder;
import kiln.testing.Images;
import net.imglib2.Interval;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.array.ArrayImg;
import net.imglib2.img.array.ArrayImgs;
import net.imglib2.img.basictypeaccess.array.IntArray;
import net.imglib2.type.numeric.integer.IntType;
import net.imglib2.util.Fraction;
import net.imglib2.view.Views;
import org.junit.After;
import org.junit.Rule;
import org.junit.Test;
import org.scijava.Context;
import org.scijava.command.CommandInfo;
import org.scijava.command.CommandService;
import org.scijava.convert.AbstractConverter;
import org.scijava.convert.ConvertService;
import org.scijava.convert.Converter;
import org.scijava.module.Module;
import org.scijava.module.ModuleService;
import org.scijava.module.process.ModulePreprocessor;
import org.scijava.module.process.PreprocessorPlugin;
import org.scijava.plugin.Plugin;
import org.scijava.plugin.PluginIndex;
import org.scijava.plugin.PluginInfo;
import org.scijava.plugin.PluginService;
import org.scijava.plugin.SciJavaPlugin;

/** Commands as scripts run them through SciJava. */
public final class CommandServiceTest {
  private static final int BIG = 1 << 24;
  private static final Engine[] ENGINES = {Engine.JAVA, Engine.OPENCL};

  @Rule public final Folder folder = new Folder();

  private Context context;

  @After
  public void stop() {
    context.close();
  }

  @Test
  public void preprocessingChangesNoKeyOfAnyCommand() {
    start(false);
    for (String verb : Catalogue.titles().keySet()) {
      CommandInfo info = new CommandInfo(Catalogue.create(verb).getClass());
      Module module = context.service(ModuleService.class).createModule(info);
      Keys keys = Keys.of((KilnCommand) module.getDelegateObject());
      for (Key key : keys.all()) {
        if (key.isRequired()) {
          key.set(anyValue(key));
          module.resolveInput(key.name());
        }
      }
      Map<String, Object> given = new HashMap<>(module.getInputs());
      for (ModulePreprocessor step :
          context.service(PluginService.class).createInstancesOfType(PreprocessorPlugin.class)) {
        step.process(module);
        assertFalse(verb, step.isCanceled());
      }
      assertEquals(verb, given, module.getInputs());
    }
  }

  @Test
  public void labellingFindsTheSameWithAndWithoutPreprocessing() throws Exception {
    start(false);
    Object spots = ArrayImgs.unsignedBytes(new byte[] {9, 9, 0, 9, 9, 9}, 6, 1);
    for (Engine engine : ENGINES) {
      for (boolean process : new boolean[] {false, true}) {
        Module done = run(LabelCommand.class, process, "input", spots, "device", engine.key());
        assertArrayEquals(new double[] {2, 3}, table(done).getColumn("Area"), 0);
      }
    }
    Throwable failure =
        assertThrows(
            ExecutionException.class, () -> run(DivideCommand.class, true, "input", spots));
    while (!(failure instanceof KilnException)) {
      failure = failure.getCause();
    }
    assertTrue(failure.getMessage().contains("'divisor' is missing"));
  }

  @Test
  public void trainTakesNumbersForKeysThatMayAlsoBeAuto() throws Exception {
    start(false);
    File model = folder.path("model.json").toFile();
    for (boolean process : new boolean[] {false, true}) {
      run(
          TrainCommand.class,
          process,
          "input",
          new ImagePlus[] {ExampleImages.labelledCube()},
          "window",
          5,
          "classifier",
          "rbf",
          "c",
          2,
          "gamma",
          2.5e-4,
          "model",
          model,
          "device",
          "cpu");
      assertEquals(2.5e-4, ModelFile.read(model.toPath()).classifier().gamma(), 0);
    }
  }

  @Test
  public void wideLabelsStayApartWhoeverConvertsThem() throws Exception {
    Object labels = ArrayImgs.ints(new int[] {BIG, BIG + 1, BIG + 1, 0}, 4, 1);
    Object levels = ArrayImgs.ints(new int[] {BIG + 3, BIG + 4, BIG + 6, 0}, 4, 1);
    for (boolean hosted : new boolean[] {false, true}) {
      start(hosted);
      for (Engine engine : ENGINES) {
        Module done =
            run(
                MeasureCommand.class,
                false,
                "input",
                labels,
                "intensity",
                levels,
                "device",
                engine.key());
        assertArrayEquals(new double[] {BIG, BIG + 1}, table(done).getColumn("Label"), 0);
        assertArrayEquals(new double[] {BIG + 3, BIG + 5}, table(done).getColumn("Mean"), 0);
      }
    }
  }

  @Test
  public void theHostsImageIsHandedOnAndItsEditsCount() throws Exception {
    start(true);
    Object labels = ArrayImgs.ints(new int[] {BIG, BIG + 1}, 2, 1);
    ImagePlus converted = convert(labels);
    assertSame(Host.last, converted);
    converted.getProcessor().setf(0, 7);
    Module done = run(MeasureCommand.class, false, "input", converted, "device", "cpu");
    assertArrayEquals(new double[] {7, BIG}, table(done).getColumn("Label"), 0);
  }

  @Test
  public void plainImagesOfEveryKindArrive() {
    start(false);
    assertArrayEquals(new int[] {4, 3, 1, 2, 1}, convert(ArrayImgs.bits(4, 3, 2)).getDimensions());
    assertArrayEquals(
        new int[] {4, 3, 2, 5, 6}, convert(ArrayImgs.longs(4, 3, 2, 5, 6)).getDimensions());
    assertValues(Views.translate(ArrayImgs.shorts(new short[] {-5, 7}, 2), 9), -5, 7);
    assertValues(ArrayImgs.unsignedInts(new int[] {-1}, 1, 1), 4294967295.0);
    assertValues(ArrayImgs.doubles(new double[] {0.1}, 1, 1), 0.1);
    assertValues(ArrayImgs.argbs(new int[] {0xff010203}, 1, 1), 1, 2, 3);
    assertThrows(KilnException.class, () -> convert(ArrayImgs.complexFloats(2, 2)));
    assertThrows(KilnException.class, () -> convert(ArrayImgs.bytes(2, 2, 2, 2, 2, 2)));
  }

  @Test
  public void namedAxesAndTheirScalesAreKept() {
    start(false);
    Named image = new Named(new int[] {1, 10, 2, 20, 3, 30}, "Channel", "X", "Y");
    assertValues(image, 1, 2, 3, 10, 20, 30);
    ImagePlus converted = convert(image);
    assertArrayEquals(new int[] {3, 1, 2, 1, 1}, converted.getDimensions());
    assertEquals(0.5, converted.getCalibration().pixelWidth, 0);
    assertEquals("nm", converted.getCalibration().getUnit());
  }

  @Test
  public void channelsMayComeFirstThoughTheHostFailsOnThat() {
    start(true);
    Named image = new Named(new int[] {1, 10, 2, 20, 3, 30}, "Channel", "X", "Y");
    assertValues(image, 1, 2, 3, 10, 20, 30);
  }

  /** A context with Kiln's plugins, which not every build indexes. */
  private void start(boolean hosted) {
    if (context != null) {
      context.close();
    }
    PluginIndex index = new PluginIndex();
    add(index, OmittedKeys.class, PreprocessorPlugin.class);
    add(index, ImgLibConverter.class, Converter.class);
    add(index, ListOfOneImage.class, Converter.class);
    if (hosted) {
      index.add(new PluginInfo<>(Host.class, Converter.class));
    }
    context = new Context(Arrays.asList(CommandService.class, ConvertService.class), index);
  }

  private static <T extends SciJavaPlugin> void add(
      PluginIndex index, Class<? extends T> plugin, Class<T> type) {
    index.add(new PluginInfo<>(plugin, type, plugin.getAnnotation(Plugin.class)));
  }

  private Module run(Class<? extends KilnCommand> type, boolean process, Object... keys)
      throws InterruptedException, ExecutionException {
    return context.service(CommandService.class).run(type, process, keys).get();
  }

  private ImagePlus convert(Object image) {
    return context.service(ConvertService.class).convert(image, ImagePlus.class);
  }

  private void assertValues(Object image, double... expected) {
    assertArrayEquals(expected, Images.values(Pixels.of(convert(image))), 0);
  }

  private static ResultsTable table(Module done) {
    return (ResultsTable) done.getOutput("results");
  }

  private static Object anyValue(Key key) {
    ImagePlus image = IJ.createImage("", 1, 1, 1, 8);
    switch (key.kind()) {
      case IMAGE:
        return image;
      case IMAGES:
        return new ImagePlus[] {image};
      case FILE:
        return new File("any");
      default:
        return key.choices().isEmpty() ? "any" : key.choices().get(0);
    }
  }

  /** Stands for Fiji's conversion of a Dataset, which rounds 32-bit integers to floats. */
  public static final class Host extends AbstractConverter<Interval, ImagePlus> {
    private static ImagePlus last;

    @Override
    public <T> T convert(Object source, Class<T> target) {
      if (source instanceof Named && ((Named) source).labels[0].equals("Channel")) {
        throw new ArrayIndexOutOfBoundsException(-2);
      }
      RandomAccessibleInterval<?> row = (RandomAccessibleInterval<?>) source;
      FloatProcessor plane = new FloatProcessor((int) row.dimension(0), 1);
      for (int x = 0; x < plane.getWidth(); x++) {
        plane.setf(x, ((IntType) row.getAt(x, 0)).getRealFloat());
      }
      last = new ImagePlus("hosted", plane);
      return target.cast(last);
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

  /** An image of 2 x 3 x 1 with the methods by which ImageJ2 describes its axes. */
  public static final class Named extends ArrayImg<IntType, IntArray> {
    private final String[] labels;

    Named(int[] values, String... labels) {
      super(new IntArray(values), new long[] {2, 3, 1}, new Fraction());
      setLinkedType(new IntType(this));
      this.labels = labels;
    }

    public Axis axis(int d) {
      return new Axis(labels[d]);
    }

    public double averageScale(int d) {
      return 0.5 * d;
    }
  }

  /** Stands for both an axis and its type. */
  public static final class Axis {
    private final String label;

    Axis(String label) {
      this.label = label;
    }

    public Axis type() {
      return this;
    }

    public String getLabel() {
      return label;
    }

    public String unit() {
      return "nm";
    }
  }
}
