package kiln.app.dialog;

import ij.IJ;
import ij.io.OpenDialog;
import java.awt.Component;
import java.awt.FileDialog;
import java.awt.datatransfer.DataFlavor;
import java.awt.datatransfer.UnsupportedFlavorException;
import java.awt.dnd.DnDConstants;
import java.awt.dnd.DropTarget;
import java.awt.dnd.DropTargetAdapter;
import java.awt.dnd.DropTargetDropEvent;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javax.swing.JDialog;
import javax.swing.JFileChooser;
import javax.swing.JPopupMenu;
import javax.swing.SwingUtilities;
import kiln.command.keys.Key;
import kiln.command.keys.Role;

/** The ways to name files without typing: the system's file dialog, and dropping them. */
final class FilePicker {

  private FilePicker() {}

  /**
   * Asks for a key's file or folder. An image may be either, as a Zarr or a folder of planes is, so
   * a small menu first asks which.
   */
  static void browse(Component button, Form form, Key key, Consumer<List<String>> receiver) {
    Consumer<Boolean> ask = folder -> pick(button, form, key, folder).ifPresent(receiver);
    if (!mayBeFolder(key)) {
      ask.accept(key.has(Role.SAVES_FOLDER));
      return;
    }
    JPopupMenu menu = new JPopupMenu();
    menu.add("File...").addActionListener(event -> ask.accept(false));
    menu.add("Folder...").addActionListener(event -> ask.accept(true));
    menu.show(button, 0, button.getHeight());
  }

  private static boolean mayBeFolder(Key key) {
    return key.isInput()
        || key.isImage()
        || key.has(Role.ROIS_OR_LABELS)
        || key.has(Role.IMAGE_OR_TABLE);
  }

  /** Empty if the person cancels. */
  private static Optional<List<String>> pick(Component source, Form form, Key key, boolean folder) {
    JDialog owner = (JDialog) SwingUtilities.getWindowAncestor(source);
    File current = new File(form.get(key));
    String start = current.isAbsolute() ? current.getParent() : OpenDialog.getDefaultDirectory();
    File[] files;
    if (folder) {
      files = folder(owner, key.label(), start).map(file -> new File[] {file}).orElse(new File[0]);
    } else {
      boolean save = key.isSaved();
      FileDialog dialog =
          new FileDialog(owner, key.label(), save ? FileDialog.SAVE : FileDialog.LOAD);
      dialog.setDirectory(start);
      dialog.setMultipleMode(key.kind() == Key.Kind.IMAGES);
      if (save) {
        dialog.setFile(form.get(key).isEmpty() ? suggestedName(form, key) : current.getName());
      }
      dialog.setVisible(true);
      files = dialog.getFiles();
      dialog.dispose();
    }
    if (files.length == 0) {
      return Optional.empty();
    }
    OpenDialog.setDefaultDirectory(files[0].getParent());
    return Optional.of(paths(Arrays.asList(files)));
  }

  /**
   * Asks for a folder, which the system's own dialog cannot do everywhere. Files are listed so that
   * a full folder does not look empty, and choosing one means its folder.
   */
  static Optional<File> folder(Component owner, String title, String start) {
    JFileChooser chooser = new JFileChooser(start);
    chooser.setDialogTitle(title);
    chooser.setFileSelectionMode(JFileChooser.FILES_AND_DIRECTORIES);
    boolean chosen = chooser.showDialog(owner, "Choose") == JFileChooser.APPROVE_OPTION;
    return Optional.ofNullable(chosen ? chooser.getSelectedFile() : null)
        .map(file -> file.isFile() ? file.getParentFile() : file);
  }

  static void acceptDrops(Component target, Consumer<List<String>> receiver) {
    DropTargetAdapter listener =
        new DropTargetAdapter() {
          @Override
          public void drop(DropTargetDropEvent event) {
            event.acceptDrop(DnDConstants.ACTION_COPY);
            try {
              Object files = event.getTransferable().getTransferData(DataFlavor.javaFileListFlavor);
              Optional.of(paths((List<?>) files)).filter(p -> !p.isEmpty()).ifPresent(receiver);
              event.dropComplete(true);
            } catch (UnsupportedFlavorException | IOException e) {
              IJ.showStatus("Only files can be dropped here.");
              event.dropComplete(false);
            }
          }
        };
    target.setDropTarget(new DropTarget(target, listener));
  }

  /** A name for a saved key's file, such as {@code cells-label-table.csv}. */
  static String suggestedName(Form form, Key key) {
    boolean mainImage = key.has(Role.MAIN) && key.has(Role.SAVES_IMAGE);
    return form.input().map(image -> image.getShortTitle() + "-").orElse("")
        + form.keys().verb()
        + (mainImage ? "" : "-" + key.name())
        + key.extension();
  }

  private static List<String> paths(List<?> files) {
    return files.stream().map(Object::toString).collect(Collectors.toList());
  }
}
