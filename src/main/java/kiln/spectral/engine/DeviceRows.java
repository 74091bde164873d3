package kiln.spectral.engine;

import kiln.core.PixelType;
import kiln.device.Buffer;
import kiln.device.Program;
import kiln.spectral.cube.SampleLayout;

/** Some rows of a cube in a device buffer. */
final class DeviceRows {
  final Buffer buffer;
  final PixelType type;
  final SampleLayout layout;

  DeviceRows(Buffer buffer, PixelType type, SampleLayout layout) {
    this.buffer = buffer;
    this.type = type;
    this.layout = layout;
  }

  /** The OpenCL type of whole words that holds four samples. */
  String packedFour() {
    return type.bytes() == 1 ? "uint" : "uint" + type.bytes();
  }

  /** The program for a kernel file that reads samples of this type, and may make a decision. */
  Program program(String file) {
    return Program.of("spectral/samples.cl", "spectral/decision.cl", "spectral/" + file)
        .define("SAMPLE", type.openClName());
  }
}
