package kiln.spectral;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import kiln.core.KilnException;
import kiln.core.math.Matrices;

/**
 * Named spectra of known materials, as reflectances that have had no preprocessing. An operation
 * interpolates them at its cube's wavelengths, and preprocesses them as it does the cube. It is
 * immutable.
 */
public final class SpectralLibrary {
  private final List<String> names;
  private final double[] wavelengths;
  private final double[][] spectra;

  private SpectralLibrary(List<String> names, double[] wavelengths, double[][] spectra) {
    this.names = Collections.unmodifiableList(new ArrayList<>(names));
    this.wavelengths = wavelengths.clone();
    this.spectra = Matrices.copy(spectra);
  }

  /**
   * A library of at least one spectrum.
   *
   * @param nanometres in any order; or none, if entry j of a spectrum belongs to the cube's band j
   * @param spectra a row for each name, with NaN where a value is not known
   */
  public static SpectralLibrary of(List<String> names, double[] nanometres, double[]... spectra) {
    if (spectra.length == 0 || names.size() != spectra.length) {
      throw new KilnException("A library needs at least one spectrum, and a name for each.");
    }
    int length = nanometres.length > 0 ? nanometres.length : spectra[0].length;
    if (Arrays.stream(spectra).anyMatch(row -> row.length != length)
        || !Arrays.stream(nanometres).allMatch(Double::isFinite)) {
      throw new KilnException(
          "A library's spectra must all have " + length + " values, at finite wavelengths.");
    }
    return new SpectralLibrary(names, nanometres, spectra);
  }

  public List<String> names() {
    return names;
  }

  /** The wavelengths in nanometres, or none if the spectra go by band. */
  public double[] wavelengths() {
    return wavelengths.clone();
  }

  /** A row for each name. */
  public double[][] spectra() {
    return Matrices.copy(spectra);
  }
}
