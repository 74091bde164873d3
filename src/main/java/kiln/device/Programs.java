package kiln.device;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_device_id;
import org.jocl.cl_program;

/** A device's built programs: kept in memory, else loaded from the disk cache, else compiled. */
final class Programs {
  private final Device device;
  private final Map<Program, cl_program> built = new HashMap<>();
  private final Map<Program, String> failed = new HashMap<>();

  Programs(Device device) {
    this.device = device;
  }

  synchronized cl_program get(Program program) {
    if (failed.containsKey(program)) {
      throw new DeviceUnusableException(failed.get(program));
    }
    return built.computeIfAbsent(program, this::build);
  }

  synchronized void release() {
    built.values().forEach(program -> Cl.status(() -> CL.clReleaseProgram(program)));
    built.clear();
  }

  private cl_program build(Program program) {
    device.limits().before(Limits.Step.BUILD);
    Traits traits = device.traits();
    String source = program.source(traits);
    String options = program.options(traits);
    CacheEntry entry =
        new CacheEntry(String.join("\n", traits.name(), traits.driver(), options, source));
    byte[] binary = entry.load();
    cl_program cached = binary == null ? null : fromBinary(binary, options);
    if (cached != null) {
      return cached;
    }
    cl_program compiled =
        Cl.create(
            "read " + program,
            code ->
                CL.clCreateProgramWithSource(
                    device.context(), 1, new String[] {source}, null, code));
    int code = link(compiled, options);
    if (code != CL.CL_SUCCESS) {
      String log = entry.keepLog(CL.stringFor_errorCode(code) + "\n" + log(compiled));
      Cl.status(() -> CL.clReleaseProgram(compiled));
      String message = "The kernels in " + program + " do not build on " + traits.name() + ". ";
      failed.put(program, message + log);
      throw new DeviceUnusableException(message + log);
    }
    if (device.limits().cachesBinaries(traits)) {
      entry.store(binaryOf(compiled));
      Signals.restore();
    }
    return compiled;
  }

  /** The program, or null if the driver no longer takes this binary. */
  private cl_program fromBinary(byte[] binary, String options) {
    cl_program[] loaded = new cl_program[1];
    int[] code = new int[1];
    int status =
        Cl.status(
            () -> {
              loaded[0] =
                  CL.clCreateProgramWithBinary(
                      device.context(),
                      1,
                      new cl_device_id[] {device.id()},
                      new long[] {binary.length},
                      new byte[][] {binary},
                      new int[1],
                      code);
              return code[0];
            });
    if (status != CL.CL_SUCCESS) {
      return null;
    }
    if (link(loaded[0], options) != CL.CL_SUCCESS) {
      Cl.status(() -> CL.clReleaseProgram(loaded[0]));
      return null;
    }
    return loaded[0];
  }

  private int link(cl_program program, String options) {
    int code =
        Cl.status(
            () ->
                CL.clBuildProgram(
                    program, 1, new cl_device_id[] {device.id()}, options, null, null));
    Signals.restore();
    return code;
  }

  private String log(cl_program program) {
    long[] size = new long[1];
    int key = CL.CL_PROGRAM_BUILD_LOG;
    Cl.status(() -> CL.clGetProgramBuildInfo(program, device.id(), key, 0, null, size));
    byte[] log = new byte[(int) size[0] + 1];
    Cl.status(
        () -> CL.clGetProgramBuildInfo(program, device.id(), key, size[0], Pointer.to(log), null));
    return new String(log, StandardCharsets.UTF_8).trim();
  }

  /** The driver's binary, or none if it will not give one. */
  private static byte[] binaryOf(cl_program program) {
    long[] size = new long[1];
    Cl.status(
        () ->
            CL.clGetProgramInfo(
                program, CL.CL_PROGRAM_BINARY_SIZES, Sizeof.size_t, Pointer.to(size), null));
    if (size[0] == 0) {
      return new byte[0];
    }
    byte[] binary = new byte[(int) size[0]];
    Pointer binaries = Pointer.to(Pointer.to(binary));
    int code =
        Cl.status(
            () ->
                CL.clGetProgramInfo(
                    program, CL.CL_PROGRAM_BINARIES, Sizeof.POINTER, binaries, null));
    return code == CL.CL_SUCCESS ? binary : new byte[0];
  }
}
