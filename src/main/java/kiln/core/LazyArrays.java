package kiln.core;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;
import kiln.core.threads.Spin;

/**
 * Arrays of zeros, each made by the first thread that asks for it. Others that ask meanwhile wait
 * on a future, which wakes them together, where a lock would wake them one after another.
 */
final class LazyArrays implements IntFunction<Object> {
  private final PixelType type;
  private final int length;
  private final AtomicReferenceArray<CompletableFuture<Object>> arrays;

  LazyArrays(PixelType type, int length, int count) {
    this.type = type;
    this.length = length;
    arrays = new AtomicReferenceArray<>(count);
  }

  @Override
  public Object apply(int index) {
    Object array = null;
    while (array == null) {
      CompletableFuture<Object> made = arrays.get(index);
      if (made == null) {
        make(index);
      } else {
        if (!made.isDone()) {
          Spin.briefly(made::isDone);
        }
        array = made.join();
      }
    }
    return array;
  }

  private void make(int index) {
    CompletableFuture<Object> own = new CompletableFuture<>();
    if (arrays.compareAndSet(index, null, own)) {
      try {
        own.complete(Block.allocate(type, length).array());
      } catch (OutOfMemoryError e) {
        // Those who wait then try for themselves.
        arrays.set(index, null);
        own.complete(null);
        throw e;
      }
    }
  }
}
