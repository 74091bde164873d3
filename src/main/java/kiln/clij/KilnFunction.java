package kiln.clij;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kiln.app.Bridge;
import kiln.app.MacroErrors;
import kiln.command.Description;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.run.Outcome;
import kiln.core.KilnException;
import kiln.core.Samples;
import kiln.device.DeviceImage;
import kiln.device.Scope;
import net.haesleinhuepf.clij.CLIJ;
import net.haesleinhuepf.clij.clearcl.ClearCLBuffer;
import net.haesleinhuepf.clij.coremem.enums.NativeTypeEnum;
import net.haesleinhuepf.clij.macro.CLIJMacroPlugin;
import net.haesleinhuepf.clij.macro.CLIJOpenCLProcessor;
import net.haesleinhuepf.clij.macro.documentation.OffersDocumentation;
import org.scijava.plugin.PluginInfo;

/**
 * The {@code Ext.Kiln_...} macro function of a device form. Its arguments are images, then a string
 * of its command's keys. CLIJ2 makes an instance for each call.
 */
final class KilnFunction implements CLIJMacroPlugin, CLIJOpenCLProcessor, OffersDocumentation {
  private static final String PREFIX = "Kiln_";

  private final String verb;
  private final DeviceForm form;
  private CLIJ clij;
  private Object[] arguments;

  private KilnFunction(String verb, DeviceForm form) {
    this.verb = verb;
    this.form = form;
  }

  /** Every function, as a plugin. It throws a LinkageError if a part of CLIJ2 is missing. */
  static List<PluginInfo<CLIJMacroPlugin>> all() {
    // CLIJ2 looks at each instance's members, so their types must load too.
    KilnFunction.class.getDeclaredMethods();
    List<PluginInfo<CLIJMacroPlugin>> plugins = new ArrayList<>();
    for (Description command : Description.all()) {
      for (DeviceCall call : command.deviceCalls()) {
        plugins.add(plugin(command.keys().verb(), call.form()));
      }
    }
    return plugins;
  }

  private static PluginInfo<CLIJMacroPlugin> plugin(String verb, DeviceForm form) {
    PluginInfo<CLIJMacroPlugin> plugin =
        new PluginInfo<CLIJMacroPlugin>(KilnFunction.class, CLIJMacroPlugin.class) {
          @Override
          public CLIJMacroPlugin createInstance() {
            return new KilnFunction(verb, form);
          }
        };
    plugin.setName(PREFIX + form.name());
    return plugin;
  }

  @Override
  public String getName() {
    return PREFIX + form.name();
  }

  /** CLIJ2 allocates an image only if its name holds "destination". */
  @Override
  public String getParameterHelpText() {
    return "Image "
        + String.join(", Image ", form.inputs())
        + (form.hasDestination() ? ", ByRef Image destination" : "")
        + ", String options";
  }

  @Override
  public String getDescription() {
    return form.help()
        + "\n\nThe options are written as in run(), and may be empty:\n"
        + newCall().keys().stream()
            .map(key -> key.name() + ": " + key.description() + ".")
            .collect(Collectors.joining("\n"));
  }

  @Override
  public String getAvailableForDimensions() {
    return form.dimensions();
  }

  @Override
  public void setClij(CLIJ instance) {
    clij = instance;
  }

  @Override
  public void setArgs(Object[] given) {
    arguments = given;
  }

  @Override
  public ClearCLBuffer createOutputBufferFromSource(ClearCLBuffer first) {
    try {
      List<Samples> inputs =
          buffers(form.inputs().size()).map(Clij::describe).collect(Collectors.toList());
      Samples result = parsedCall().destinationFor(inputs);
      return clij.create(result.shape().sizes(), Clij.nativeTypeOf(result.type()));
    } catch (KilnException | ClassCastException e) {
      // The options are wrong or an input is missing. The call itself goes on to say so.
      return clij.create(new long[] {1, 1}, NativeTypeEnum.Float);
    }
  }

  @Override
  public boolean executeCL() {
    try {
      DeviceCall call = parsedCall();
      Outcome outcome;
      try (Scope scope = Clij.open(clij.getClearCLContext(), Bridge.notes(getName()))) {
        List<DeviceImage> images =
            buffers(arguments.length - 1)
                .map(buffer -> Clij.wrap(scope, buffer))
                .collect(Collectors.toList());
        outcome = call.run(scope, images);
      }
      Bridge.deliver(getName(), outcome);
      return true;
    } catch (RuntimeException | OutOfMemoryError e) {
      stop(e);
      return false;
    }
  }

  private DeviceCall newCall() {
    return Description.of(verb).deviceCall(form.name());
  }

  /** The first arguments, which are images. */
  private Stream<ClearCLBuffer> buffers(int count) {
    return Arrays.stream(arguments, 0, count).map(ClearCLBuffer.class::cast);
  }

  private DeviceCall parsedCall() {
    DeviceCall call = newCall();
    call.parse((String) arguments[arguments.length - 1]);
    return call;
  }

  /** CLIJ2 would print an exception and let the macro go on. */
  private static void stop(Throwable failure) {
    MacroErrors.report(failure, MacroErrors.Caller.MACRO);
  }
}
