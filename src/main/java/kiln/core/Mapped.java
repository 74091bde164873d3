package kiln.core;

import java.util.function.BiConsumer;

/** A source or a sink with each sample changed on its way. Boxes and chunks pass through whole. */
final class Mapped implements BlockSource, BlockSink {
  private final Samples base;
  private final PixelType type;
  private final BiConsumer<Block, Block> change;

  Mapped(Samples base, PixelType type, BiConsumer<Block, Block> change) {
    this.base = base;
    this.type = type;
    this.change = change;
  }

  @Override
  public Shape shape() {
    return base.shape();
  }

  @Override
  public PixelType type() {
    return type;
  }

  @Override
  public Shape chunk() {
    return base.chunk();
  }

  @Override
  public void read(long start, Block into) {
    Scratch scratch = Scratch.borrow();
    change.accept(scratch.read((BlockSource) base, start, into.length()), into);
    scratch.giveBack();
  }

  @Override
  public void read(Box box, Block into) {
    Scratch scratch = Scratch.borrow();
    change.accept(scratch.read((BlockSource) base, box), into);
    scratch.giveBack();
  }

  @Override
  public void write(long start, Block from) {
    Scratch scratch = Scratch.borrow();
    Block changed = scratch.target((BlockSink) base, start, from.length());
    change.accept(from, changed);
    scratch.commit((BlockSink) base, start, changed);
    scratch.giveBack();
  }

  @Override
  public void write(Box box, Block from) {
    Scratch scratch = Scratch.borrow();
    Block changed = scratch.spare(base.type(), from.length());
    change.accept(from, changed);
    ((BlockSink) base).write(box, changed);
    scratch.giveBack();
  }
}
