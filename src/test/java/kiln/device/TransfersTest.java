package kiln.device;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import kiln.core.Blocks;
import kiln.core.Imgs;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.testing.Engine;
import kiln.testing.Images;
import net.imglib2.img.Img;
import net.imglib2.img.array.ArrayImgs;
import net.imglib2.img.cell.CellImgFactory;
import net.imglib2.type.numeric.integer.UnsignedShortType;
import net.imglib2.type.numeric.real.FloatType;
import net.imglib2.view.Views;
import org.junit.Test;

/** Images go to the device and come back unchanged. */
public class TransfersTest {
  private final Execution execution = Engine.OPENCL.execution();

  @Test
  public void everyTypeComesBack() {
    for (PixelType type : PixelType.values()) {
      Planes image = Images.random(type, Shape.of(301, 77, 5), 1);
      Planes back = Planes.allocate(image.shape(), type);
      try (Scope scope = execution.open()) {
        scope.download(scope.upload(image), back);
      }
      assertArrayEquals(Images.values(image), Images.values(back), 0);
    }
  }

  @Test
  public void lengthsAroundChunksAndSlabsComeBack() {
    int mib = 1 << 20;
    for (int length :
        new int[] {1, 65536, 65537, 2 * mib, 2 * mib + 1, 7 * mib - 3, 90 * mib + 5}) {
      roundTrip(length, length);
    }
  }

  @Test
  public void eightThreadsShareADevice() {
    Thread[] threads = new Thread[8];
    boolean[] passed = new boolean[threads.length];
    for (int t = 0; t < threads.length; t++) {
      int own = t;
      threads[t] =
          new Thread(
              () -> {
                IntStream.range(0, 10).forEach(round -> roundTrip(300_000 * (round + 1), own));
                passed[own] = true;
              });
      threads[t].start();
    }
    for (int t = 0; t < threads.length; t++) {
      join(threads[t]);
      assertTrue(passed[t]);
    }
  }

  @Test
  public void viewsAndCellImagesComeBack() {
    Planes planes = Images.random(PixelType.UINT16, Shape.of(50, 30), 2);
    Img<UnsignedShortType> image = Imgs.wrap(planes, new UnsignedShortType());
    Img<UnsignedShortType> cells = new CellImgFactory<>(new UnsignedShortType(), 16).create(50, 30);
    try (Scope scope = execution.open()) {
      scope.download(scope.upload(Views.permute(image, 0, 1)), Views.permute(cells, 0, 1));
      DeviceImage again = scope.upload(cells);
      Img<UnsignedShortType> back = scope.download(again, new UnsignedShortType());
      assertArrayEquals(Images.values(planes), Images.values(Imgs.source(back)), 0);
      assertThrows(KilnException.class, () -> scope.download(again, new FloatType()));
      assertThrows(
          KilnException.class, () -> scope.download(again, ArrayImgs.unsignedShorts(30, 50)));
    }
  }

  @Test
  public void aFailingSourceOrSinkEndsTheCopy() {
    Shape shape = Shape.of(40 << 20);
    Blocks.Access failing =
        (start, block) -> {
          if (start == 3 << 20) {
            throw new KilnException("unreadable");
          }
        };
    try (Scope scope = execution.open()) {
      DeviceImage image = scope.create(shape, PixelType.UINT8);
      assertThrows(
          KilnException.class, () -> scope.upload(Blocks.source(shape, PixelType.UINT8, failing)));
      assertThrows(
          KilnException.class,
          () -> scope.download(image, Blocks.sink(shape, PixelType.UINT8, failing)));
    }
  }

  @Test
  public void anImageDiesWithItsScope() {
    DeviceImage image;
    try (Scope scope = execution.open()) {
      image = scope.create(PixelType.FLOAT32, 4, 4);
    }
    try (Scope scope = execution.open()) {
      assertThrows(IllegalStateException.class, () -> scope.download(image, new FloatType()));
    }
  }

  @Test
  public void anImageOfAnotherDeviceIsRefused() {
    try (Scope own = execution.open();
        Scope other = Engine.MODEST.execution().open()) {
      DeviceImage image = own.create(PixelType.FLOAT32, 4, 4);
      KilnException refusal =
          assertThrows(KilnException.class, () -> other.download(image, new FloatType()));
      assertTrue(refusal.getMessage().contains("another device"));
    }
  }

  private void roundTrip(int length, long seed) {
    byte[] bytes = new byte[length];
    new Random(seed).nextBytes(bytes);
    byte[] back = new byte[length];
    try (Scope scope = execution.open()) {
      scope.download(
          scope.upload(ArrayImgs.unsignedBytes(bytes, length)),
          ArrayImgs.unsignedBytes(back, length));
    }
    assertTrue(Arrays.equals(bytes, back));
  }

  private static void join(Thread thread) {
    try {
      thread.join();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
